package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/phrase"
)

// maxExamples is how many cases a line of the report names, and maxRemarks how many lines it has.
const (
	maxExamples = 5
	maxRemarks  = 30
)

// lost starts a remark on what the proposal lacks.
const lost = "Not carried over: "

// joinedEdges is the remark on edges that run side by side.
const joinedEdges = "Joined into one, with all their labels: edges between the same two nodes"

// report gathers what a person should know of an import, with a line for each kind of thing.
type report struct {
	remarks []remark
	// further counts the cases that got no line.
	further int
}

type remark struct {
	text     string
	cases    int
	examples []string
}

func (r *report) find(text string) int {
	return slices.IndexFunc(r.remarks, func(m remark) bool { return m.text == text })
}

// add counts a case of a remark. Its example may be empty.
func (r *report) add(text, example string) {
	i := r.find(text)
	if i < 0 && len(r.remarks) == maxRemarks {
		r.further++
		return
	} else if i < 0 {
		i, r.remarks = len(r.remarks), append(r.remarks, remark{text: text})
	}
	m := &r.remarks[i]
	if m.cases++; example != "" && len(m.examples) <= maxExamples && !slices.Contains(m.examples, example) {
		m.examples = append(m.examples, example)
	}
}

// once makes a remark that has no cases to count.
func (r *report) once(text string) {
	if r.find(text) < 0 {
		r.remarks = append(r.remarks, remark{text: text})
	}
}

func (r *report) lines() (lines []string) {
	for _, m := range r.remarks {
		line := m.text
		if m.cases > max(1, len(m.examples)) || len(m.examples) > maxExamples {
			line += fmt.Sprintf(" (%d)", m.cases)
		}
		if len(m.examples) > maxExamples {
			m.examples = append(m.examples[:maxExamples:maxExamples], "and more")
		}
		if m.examples != nil {
			line += ": " + strings.Join(m.examples, ", ")
		}
		lines = append(lines, line+".")
	}
	if r.further > 0 {
		lines = append(lines, fmt.Sprintf("%d more things were left out or changed, for other reasons.", r.further))
	}
	return lines
}

// quote marks a few words as the source's own.
func quote(text string) string { return strconv.Quote(phrase.Flat(cut(text, 60))) }
