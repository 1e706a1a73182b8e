package automation

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"corbel/engine/phrase"
)

// timeLayout is how a schedule's times are written for a reader.
const timeLayout = "Mon 2006-01-02 15:04 MST"

// maxWhen bounds the text of a schedule.
const maxWhen = 400

// Schedule is when an automation fires: once, or by a cron expression.
type Schedule struct {
	// Cron has five fields, or is empty for a schedule that fires only At.
	Cron string    `json:"cron,omitempty"`
	At   time.Time `json:"at,omitzero"`
	// Zone is a name from the time zone database.
	Zone string `json:"zone"`
}

// ParseSchedule reads a cron expression, a date with a time, or a time of day, which stands for the next such after now.
func ParseSchedule(when, zone string, now time.Time) (s Schedule, err error) {
	place, err := loadZone(zone)
	if err != nil {
		return s, err
	}
	s.Zone, when = place.String(), phrase.Flat(when)
	switch {
	case when == "":
		return s, errors.New(`when is missing; give a cron expression such as "0 3 * * mon-fri", or one time such as "2030-01-31 18:00"`)
	case len(when) > maxWhen:
		return s, fmt.Errorf("when has %d bytes and the limit is %d", len(when), maxWhen)
	case when[0] == '@' || strings.Count(when, " ") > 1 && !strings.Contains(when, ":"):
		c, err := parseCron(when)
		if err != nil {
			return s, fmt.Errorf("when %q: %w", when, err)
		} else if c.after(now, place).IsZero() {
			return s, fmt.Errorf("when %q names a day that never comes", when)
		}
		s.Cron = c.text
		return s, nil
	}
	if s.At = moment(when, place, now).UTC(); s.At.IsZero() {
		return s, fmt.Errorf(`when %q is neither a cron expression of five fields, in quotes, such as "0 3 * * mon-fri", nor a time such as "2030-01-31 18:00" or "18:00"`, when)
	} else if !s.At.After(now) {
		return s, fmt.Errorf("when %q has passed; it is now %s", when, s.Local(now))
	}
	return s, nil
}

// moment returns the zero time for a text that names none.
func moment(text string, place *time.Location, now time.Time) time.Time {
	if day, err := time.Parse("15:04", text); err == nil {
		daily, _ := parseCron(fmt.Sprintf("%d %d * * *", day.Minute(), day.Hour())) // both are in range
		return daily.after(now, place)
	}
	text = strings.Replace(strings.ToUpper(text), "T", " ", 1)
	for _, layout := range []string{"2006-01-02 15:04", time.DateTime} {
		if at, err := time.Parse(layout+"Z07:00", text); err == nil {
			return at
		} else if wall, err := time.Parse(layout, text); err == nil {
			first, _, _ := instants(wall, place)
			return first
		}
	}
	return time.Time{}
}

// After returns the schedule's first time that is later than t, or the zero time if there is none.
func (s Schedule) After(t time.Time) (time.Time, error) {
	if s.Cron == "" {
		if s.At.After(t) {
			return s.At, nil
		}
		return time.Time{}, nil
	}
	place, err := loadZone(s.Zone)
	if err != nil {
		return time.Time{}, err
	}
	c, err := parseCron(s.Cron)
	if err != nil {
		return time.Time{}, err
	}
	return c.after(t, place), nil
}

// Local writes a time as the clocks of the schedule's zone show it.
func (s Schedule) Local(t time.Time) string {
	if place, err := loadZone(s.Zone); err == nil {
		t = t.In(place)
	}
	if t.Equal(s.At) && t.Second() != 0 {
		return t.Format(strings.Replace(timeLayout, ":04", ":04:05", 1))
	}
	return t.Format(timeLayout)
}

// String says the schedule in words. They do not change with the time, so an approval can be bound to them.
func (s Schedule) String() string {
	if s.Cron == "" {
		return fmt.Sprintf("once, on %s (%s)", s.Local(s.At), s.Zone)
	}
	c, err := parseCron(s.Cron)
	if err != nil {
		return fmt.Sprintf("%s (%s)", s.Cron, s.Zone)
	}
	return fmt.Sprintf("%s (%s, %s)", c.words(), s.Cron, s.Zone)
}

// When returns a text that ParseSchedule reads as the same cron expression, or the same reading of the clock. It is "" for the zero Schedule.
func (s Schedule) When() string {
	if place, err := loadZone(s.Zone); err == nil && s.Cron == "" {
		return s.At.In(place).Format(time.DateTime)
	}
	return s.Cron
}
