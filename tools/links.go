package tools

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Crosses reports whether a call may be put to a linked project. One that has to do with a run may not, as it could not be finished from here.
func Crosses(tool string, arguments []byte) bool {
	var given map[string]any
	_ = json.Unmarshal(arguments, &given) // the tool says what is wrong with them
	return slices.Contains([]string{"search", "inspect", "todo", "memory"}, tool) && !slices.Contains([]string{"start", "artifact", "import"}, fmt.Sprint(given["action"]))
}

// Spans reports whether a call is also put to each linked project: one that looks
// for something, and is not narrowed to a part of this project.
func Spans(tool string, arguments []byte) bool {
	var given map[string]any
	if json.Unmarshal(arguments, &given) != nil {
		return false
	}
	for _, part := range []string{"path", "nodes", "scope"} {
		if !slices.Contains([]string{"", "[]", "<nil>"}, fmt.Sprint(given[part])) {
			return false
		}
	}
	switch tool {
	case "search":
		return given["kind"] != "events"
	case "todo", "memory":
		return given["action"] == "list" || given["action"] == "next"
	}
	return false
}

// maxLinked is the most bytes of text that one linked project adds to an answer.
const maxLinked = 4000

// Linked is what a linked project has said to a call that Spans. Answer is empty if it has found nothing.
type Linked struct {
	Root, Answer string
	Err          error
}

// JoinLinked adds to a tool's answer, in text or JSON, those of linked projects. Each has passed its own project's gate.
func JoinLinked(own string, others []Linked, asJSON bool) (string, error) {
	others = slices.DeleteFunc(others, func(l Linked) bool { return l.Answer == "" && l.Err == nil })
	if len(others) == 0 {
		return own, nil
	} else if asJSON {
		return joinJSON(own, others)
	}
	end := strings.LastIndex("\n"+own, "\ncheckout: ")
	if end < 0 {
		end = len(own)
	}
	const heading = 300 // with the line that tells of a cut
	var p page
	p.WriteString(own[:end])
	for i, l := range others {
		if l.Err != nil {
			p.heading("The linked project %s is left out: %v", Visible(l.Root), Presentable(l.Err))
			continue
		}
		p.heading("In the linked project %s (give that as checkout to inspect or change what is there):", Visible(l.Root))
		text := strings.TrimSuffix(l.Answer, "checkout: "+l.Root+"\n")
		if room := max(0, min(maxLinked, (maxAnswer-p.Len())/(len(others)-i)-heading-len(l.Root))); len(text) > room {
			text = text[:strings.LastIndexByte(text[:room], '\n')+1] + "There is more; ask again with that checkout.\n"
		}
		p.WriteString(text)
	}
	return p.String() + own[end:], nil
}

func joinJSON(own string, others []Linked) (string, error) {
	var list []any
	for _, l := range others {
		if l.Err != nil {
			list = append(list, map[string]string{"checkout": l.Root, "error": Presentable(l.Err).Error()})
		} else {
			list = append(list, json.RawMessage(l.Answer))
		}
	}
	var out strings.Builder
	err := jsonTo(&out).Encode(list)
	return strings.TrimSuffix(own, "}\n") + `,"linked":` + strings.TrimSpace(out.String()) + "}\n", err
}

// foundNothing reports whether an answer is not worth a place in that of a linked project.
func foundNothing(result answer) bool {
	switch a := result.(type) {
	case *searchAnswer:
		return a.empty() && a.Near.empty()
	case *todoList:
		return a.Todos.Total+a.Abandoned.Total == 0 && a.Gap == ""
	case *memoryList:
		return a.Memories.Total == 0 && a.Gap == ""
	}
	return false
}
