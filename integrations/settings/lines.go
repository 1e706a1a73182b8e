package settings

import "strings"

// Lines is a run of whole lines in a text file, added at its end.
type Lines struct {
	// Text has no final line end. More than one line is set off as a paragraph.
	Text string
	// Phrase, if not empty, recognises the lines after a person has reworded
	// them. They are then the person's: neither added again nor removed.
	Phrase string
}

// In reports whether text has the lines, reworded or not.
func (l Lines) In(text string) (bool, error) {
	_, _, found := l.find(text)
	return found || l.Phrase != "" && strings.Contains(text, l.Phrase), nil
}

// Add appends the lines unless they are there.
func (l Lines) Add(text string) (string, error) {
	if found, _ := l.In(text); found {
		return text, nil
	}
	if l.paragraph() {
		return appendParagraph(text, l.Text), nil
	}
	return insertLines(text, len(text), l.Text), nil
}

// Remove takes out every copy of the lines.
func (l Lines) Remove(text string) (string, error) {
	for {
		from, to, found := l.find(text)
		switch {
		case !found:
			return text, nil
		case l.paragraph():
			text = cutParagraph(text, from, to)
		default:
			text = cutLines(text, from, to)
		}
	}
}

func (l Lines) paragraph() bool { return strings.Contains(l.Text, "\n") }

func (l Lines) find(text string) (from, to int, found bool) {
	for ; from < len(text); from = lineEnd(text, from) {
		to, found = from, true
		for want := range strings.SplitSeq(l.Text, "\n") {
			next := lineEnd(text, to)
			if found = strings.TrimRight(text[to:next], space) == want; !found {
				break
			}
			to = next
		}
		if found {
			return from, to, true
		}
	}
	return 0, 0, false
}
