package automation

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"corbel/engine/lazy"
)

// maxSetBack is more than any zone's clocks go back by.
const maxSetBack = 3 * time.Hour

// unrestricted is the bit that the cron package sets in a field that is "*".
const unrestricted = 1 << 63

var nicknames = map[string]string{
	"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * sun",
	"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
}

// cronFields has each field's name, and the largest step that leads anywhere in it.
var cronFields = []struct {
	name string
	step int
}{{"minute", 60}, {"hour", 24}, {"day of the month", 31}, {"month", 12}, {"day of the week", 7}}

// upToSunday matches a day or a range that has Sunday as the week's last day, which the cron package lacks.
var upToSunday = lazy.Regexp(`^(?:7|(\w+)-(?:7|sun))$`)

// expression is a cron expression. The cron package matches it against readings of a clock, as
// times in UTC: given a zone, it drops a time that is jumped over and gives a repeated one twice.
type expression struct {
	text string
	*cron.SpecSchedule
}

func parseCron(text string) (expression, error) {
	text = strings.ToLower(text)
	text = cmp.Or(nicknames[text], text)
	fields := strings.Fields(text)
	switch {
	case strings.HasPrefix(text, "@"):
		return expression{}, errors.New("the names are @hourly, @daily, @weekly, @monthly and @yearly")
	case strings.Contains(text, "="):
		return expression{}, errors.New("give the time zone as zone")
	case len(fields) != len(cronFields):
		return expression{}, fmt.Errorf("it has %d fields, and cron takes five: minute, hour, day of the month, month and day of the week", len(fields))
	}
	for i, field := range cronFields {
		parts := strings.Split(fields[i], ",")
		for j, part := range parts {
			_, step, _ := strings.Cut(part, "/")
			if n, _ := strconv.Atoi(step); n > field.step {
				return expression{}, fmt.Errorf("the %s has a step of %d, and steps start afresh after %d", field.name, n, field.step)
			} else if part == "" {
				return expression{}, fmt.Errorf("the %s has a comma too many", field.name)
			} else if match := upToSunday().FindStringSubmatch(part); i == len(fields)-1 && match != nil {
				if parts[j] = "0"; match[1] != "" && match[1] != "7" && match[1] != "sun" {
					parts[j] = match[1] + "-6,0"
				}
			}
		}
		fields[i] = strings.Join(parts, ",")
		alone := []string{"*", "*", "*", "*", "*"}
		alone[i] = fields[i]
		if _, err := cron.ParseStandard(strings.Join(alone, " ")); err != nil {
			reason, _, _ := strings.Cut(err.Error(), ": strconv")
			return expression{}, fmt.Errorf("the %s: %s", field.name, strings.Replace(reason, "failed to parse int from", "cannot read", 1))
		}
	}
	parsed, err := cron.ParseStandard("TZ=UTC " + strings.Join(fields, " "))
	if err != nil {
		return expression{}, err
	}
	return expression{text, parsed.(*cron.SpecSchedule)}, nil
}

// after returns the first time later than t, or the zero time.
//
// An expression that names hours means them once a day: at the jump if the clocks skip them, and
// on the first pass if they repeat. One that takes every hour keeps its pace through both.
func (e expression) after(t time.Time, place *time.Location) (next time.Time) {
	wall, paced := wallOf(t, place), len(members(e.Hour)) == 24
	if paced {
		wall = wall.Add(-maxSetBack)
	}
	for wall = e.Next(wall); !wall.IsZero(); wall = e.Next(wall) {
		switch first, last, jumped := instants(wall, place); {
		case paced && jumped:
		case first.After(t) && (next.IsZero() || first.Before(next)):
			return first
		case first.After(t):
			return next
		case paced && last.After(t) && next.IsZero():
			next = last
		}
	}
	return next
}

// members lists the values of a field.
func members(field uint64) (values []int) {
	for value := range 60 {
		if field&(1<<value) != 0 {
			values = append(values, value)
		}
	}
	return values
}

// words says the expression for a person who does not read cron.
func (e expression) words() string {
	var times []string
	for _, hour := range members(e.Hour) {
		for _, minute := range members(e.Minute) {
			times = append(times, fmt.Sprintf("%02d:%02d", hour, minute))
		}
	}
	text := "at " + strings.Join(times, ", ")
	if len(times) > 4 {
		text = fmt.Sprintf("%d times from %s to %s", len(times), times[0], times[len(times)-1])
	}
	var days []string
	if e.Dom&unrestricted == 0 {
		days = append(days, "on day "+spans(e.Dom, strconv.Itoa)+" of the month")
	}
	if e.Dow&unrestricted == 0 {
		days = append(days, "on "+spans(e.Dow, func(day int) string { return time.Weekday(day).String()[:3] }))
	}
	text += " " + cmp.Or(strings.Join(days, " and "), "every day")
	if len(members(e.Month)) < 12 {
		text += ", in " + spans(e.Month, func(month int) string { return time.Month(month).String()[:3] })
	}
	return text
}

// spans lists a field's values by name, with three or more in a row as a range.
func spans(field uint64, name func(int) string) string {
	var parts []string
	for values := members(field); len(values) > 0; {
		n := 1
		for n < len(values) && values[n] == values[0]+n {
			n++
		}
		if n < 3 {
			parts, values = append(parts, name(values[0])), values[1:]
		} else {
			parts, values = append(parts, name(values[0])+" to "+name(values[n-1])), values[n:]
		}
	}
	return strings.Join(parts, ", ")
}
