package drive

import (
	"fmt"
	"strings"

	"corbel/engine/phrase"
)

// questionMark starts the line with which an agent asks for a person's answer.
const questionMark = "QUESTION:"

const terms = `corbel has started you on run %[1]s, in %[2]s. Nobody is watching this conversation.

- Make the smallest change that does the task below, with tests. Work only in this checkout, and do not commit.
- The run is yours already, so start no other. When the change is made, end your turn and say in a few lines what you did. corbel then runs the checks, and comes back to you with whatever fails.
- Never skip or weaken a test to get past it. If a hook refuses an edit, take the route that it names. If the plan or a rule is in the way, propose its change and end your turn; do not edit the files in .corbel.
- If you cannot go on without a person's answer, end your turn with a line that starts with "` + questionMark + `". Their answer will come here.
- For a criterion that no check can show, or if no change is needed, say why with the corbel tool run (action checkpoint, id %[1]s), or with ` + "`corbel run checkpoint --id %[1]s TEXT`" + `.`

const (
	cutShort = "Your last turn was cut short. Your edits are still there: look at how things stand, and go on."
	planDue  = "A person reviews the plan before any edit. Give it, with its paths, by the corbel tool run (action plan), and end your turn."
	goOn     = "Go on with the task, and end your turn when the change is made."
)

func verdictNews(verdict string) string {
	return "corbel ran the checks on your work, and it is not done yet. Deal with what it found, and end your turn; corbel then verifies again.\n\n" + strings.TrimSpace(verdict)
}

func noteNews(id string) string {
	return "You asked a question in note " + id + ". If the person's words answer it, add them there as a reply, and resolve it."
}

// prompt returns what a turn is told, and the same without brief. A conversation that is new gets all that it needs to stand by itself.
func (j *Job) prompt(brief string, planFirst bool) (prompt, told string) {
	var opening, parts []string
	if !j.Progress.Briefed {
		opening = append(opening, fmt.Sprintf(terms, j.ID, j.Dir.Root))
	}
	if brief != "" {
		opening = append(opening, strings.TrimSpace(brief))
	}
	said := j.Said[j.Heard:]
	if j.Session == "" {
		if said = j.Said; j.Answer != "" {
			parts = append(parts, "Your last words, in an earlier conversation:\n"+phrase.Quote(j.Answer))
		}
	}
	parts = append(parts, j.News...)
	for _, words := range said {
		parts = append(parts, "The person says:\n"+words)
	}
	if planFirst {
		parts = append(parts, planDue)
	} else if parts == nil && j.Round > 1 {
		parts = append(parts, goOn)
	}
	prompt = strings.Join(append(opening, parts...), "\n\n") + "\n"
	if brief != "" {
		parts = append([]string{"[the task, with its context]"}, parts...)
	}
	return prompt, strings.Join(parts, "\n\n")
}

// questionIn returns an answer from the line that marks a question on, or "". The mark may be set in bold, or as a heading.
func questionIn(answer string) string {
	at, fenced := 0, false
	for line := range strings.Lines(answer) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		} else if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " \t*_#"), questionMark); ok && !fenced {
			return strings.TrimSpace(strings.TrimLeft(rest, "*_") + answer[at+len(line):])
		}
		at += len(line)
	}
	return ""
}
