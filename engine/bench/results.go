package bench

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"corbel/engine/phrase"
	"corbel/engine/trace"
)

// Results are what a Bench has measured.
type Results struct {
	// Totals has one for each mode. They are over the same trials: those that every mode has an attempt at which is not Void.
	Totals   []Total   `json:"totals"`
	Attempts []Attempt `json:"attempts"`
	Skipped  []Skipped `json:"skipped,omitempty"`
}

// Skipped is a task that would prove nothing.
type Skipped struct {
	Task string `json:"task"`
	Why  string `json:"why"`
}

// Total adds up the attempts in one mode.
type Total struct {
	Mode     Mode        `json:"mode"`
	Attempts int         `json:"attempts"`
	Passed   int         `json:"passed"`
	Wrong    int         `json:"wrong"`
	Missed   int         `json:"missed"`
	Steps    int         `json:"steps"`
	Usage    trace.Usage `json:"usage"`
	Repairs  int         `json:"repairs"`
	Seconds  float64     `json:"seconds"`
}

func (r *Results) sum(modes []Mode) {
	type trial struct {
		task   string
		number int
	}
	valid := map[trial]int{}
	for _, a := range r.Attempts {
		if !a.Void() {
			valid[trial{a.Task, a.Trial}]++
		}
	}
	for _, mode := range modes {
		t := Total{Mode: mode}
		for _, a := range r.Attempts {
			if a.Mode != mode || valid[trial{a.Task, a.Trial}] < len(modes) {
				continue
			}
			if t.Attempts++; a.Passed {
				t.Passed++
			}
			t.Wrong, t.Missed, t.Steps, t.Repairs = t.Wrong+len(a.Wrong), t.Missed+len(a.Missed), t.Steps+a.Steps, t.Repairs+a.Repairs
			t.Usage, t.Seconds = t.Usage.Add(a.Usage), t.Seconds+a.Seconds
		}
		r.Totals = append(r.Totals, t)
	}
}

// Trials counts those that the Totals are over.
func (r Results) Trials() int {
	if len(r.Totals) == 0 {
		return 0
	}
	return r.Totals[0].Attempts
}

// String gives a table of the modes, and a line for each attempt that fell short.
func (r Results) String() string {
	var text strings.Builder
	if r.Trials() == 0 {
		text.WriteString("No task was done in every mode, so there is nothing to compare.\n")
	} else {
		r.table(&text)
	}
	var notes []string
	for _, a := range r.Attempts {
		if note := a.shortfall(); note != "" {
			notes = append(notes, fmt.Sprintf("%s, trial %d, %s: %s", a.Task, a.Trial, a.Mode, note))
		}
	}
	for _, s := range r.Skipped {
		notes = append(notes, s.Task+": skipped, as "+s.Why)
	}
	if notes != nil {
		text.WriteString("\n" + strings.Join(notes, "\n") + "\n")
	}
	return text.String()
}

func (r Results) table(text *strings.Builder) {
	w := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "mode\tpassed\twrong files\tmissed files\tsteps\ttokens\tcost\trepairs\tseconds")
	for _, t := range r.Totals {
		n := float64(t.Attempts)
		known := func(format string, sum float64) string {
			if sum == 0 {
				return "-"
			}
			return fmt.Sprintf(format, sum/n)
		}
		fmt.Fprintf(w, "%s\t%d of %d\t%.1f\t%.1f\t%s\t%s\t%s\t%.1f\t%.0f\n", t.Mode, t.Passed, t.Attempts, float64(t.Wrong)/n, float64(t.Missed)/n,
			known("%.1f", float64(t.Steps)), known("%.0f", float64(t.Usage.Tokens())), known("$%.2f", t.Usage.Cost), float64(t.Repairs)/n, t.Seconds/n)
	}
	_ = w.Flush() // a Builder takes all
	text.WriteString("Figures after passed are means for one attempt. A dash is what the executor did not report.\n")
}

func (a Attempt) shortfall() string {
	const shown = 5
	if a.Void() {
		return "this trial counts in no mode, after " + a.Failure.Error()
	}
	var parts []string
	if !a.Passed {
		parts = append(parts, "failed")
	}
	if a.Stopped != "" {
		parts = append(parts, "stopped by "+a.Stopped)
	}
	if len(a.Wrong) > 0 {
		parts = append(parts, "also changed "+phrase.Some(a.Wrong, shown))
	}
	return strings.Join(parts, "; ")
}
