package pack

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

// A token is a row of marks and then a mark of that row. A mark is a short hash of
// one thing that the pack gave, so a token needs no record behind it.
const (
	markSize = 3
	alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	// maxMarks is more than a pack can have.
	maxMarks = 600
)

func mark(parts ...string) string {
	hash := xxh3.HashString(strings.Join(parts, "\x00"))
	var text [markSize]byte
	for i := range text {
		text[i], hash = alphabet[hash%uint64(len(alphabet))], hash/uint64(len(alphabet))
	}
	return string(text[:])
}

func (f File) mark() string       { return mark(f.Path, f.hash, f.Skipped) }
func (c Convention) mark() string { return mark(c.Path, c.hash) }

// mark leaves out the line numbers, so an edit above a passage does not bring it back.
func (p Passage) mark(path string) string {
	parts := []string{path}
	for _, e := range p.Source {
		parts = append(parts, e.Text)
	}
	return mark(parts...)
}

func (p *Pack) commandsMark() string { return mark(fmt.Sprint(p.Commands)) }

func (p *Pack) nodesMark() string {
	var ids []string
	for _, n := range p.Nodes[:p.Shown.Nodes] {
		ids = append(ids, n.ID+n.Purpose.Text)
	}
	slices.Sort(ids)
	return mark(ids...)
}

// Token stands for all that the pack shows. It holds only letters and digits.
func (p *Pack) Token() string {
	marks := []string{p.commandsMark(), p.nodesMark()}
	for _, file := range slices.Concat(p.Files[:p.Shown.Files], p.Tests[:p.Shown.Tests]) {
		marks = append(marks, file.mark())
		for _, passage := range file.Passages {
			if passage.Source != nil {
				marks = append(marks, passage.mark(file.Path))
			}
		}
	}
	for _, c := range p.Conventions[:p.Shown.Conventions] {
		marks = append(marks, c.mark())
	}
	for _, section := range p.sections {
		marks = append(marks, mark(section.text(section.Shown)))
	}
	row := strings.Join(marks, "")
	return row + mark(row)
}

// Seen is what an earlier pack gave.
type Seen map[string]bool

// ParseToken reads the token of a pack from any process.
func ParseToken(token string) (Seen, error) {
	token = strings.Trim(token, " \t\r\n\"'`.")
	end := len(token) - markSize
	if end <= 0 || end%markSize != 0 || end > maxMarks*markSize || mark(token[:end]) != token[end:] {
		return nil, errors.New("since is not the code of a pack; copy all of it from the end of one, or leave it out for a whole pack")
	}
	seen := Seen{}
	for at := 0; at < end; at += markSize {
		seen[token[at:at+markSize]] = true
	}
	return seen, nil
}

// Since cuts a fitted pack down to what is new or has changed since an earlier one,
// and returns how many files it took out. A passage that was quoted becomes a pointer.
func (p *Pack) Since(seen Seen) (unchanged int) {
	for _, list := range []struct {
		files *[]File
		shown *int
	}{{&p.Files, &p.Shown.Files}, {&p.Tests, &p.Shown.Tests}} {
		unchanged += drop(list.files, list.shown, func(f File) bool {
			same := seen[f.mark()]
			for i, passage := range f.Passages {
				if seen[passage.mark(f.Path)] {
					f.Passages[i].Source = nil
				}
				same = same && f.Passages[i].Source == nil
			}
			return same
		})
	}
	unchanged += drop(&p.Conventions, &p.Shown.Conventions, func(c Convention) bool { return seen[c.mark()] })
	if seen[p.commandsMark()] {
		p.Commands = []Command{}
	}
	sameNodes := seen[p.nodesMark()]
	drop(&p.Nodes, &p.Shown.Nodes, func(Node) bool { return sameNodes })
	for _, section := range p.sections {
		if section.Repeated = seen[mark(section.text(section.Shown))]; section.Repeated {
			section.Shown = 0
		}
	}
	return unchanged
}

// drop removes the shown items of a list that are old, and returns their number.
func drop[T any](items *[]T, shown *int, old func(T) bool) int {
	kept := slices.DeleteFunc(slices.Clone((*items)[:*shown]), old)
	dropped := *shown - len(kept)
	*items, *shown = slices.Replace(*items, 0, *shown, kept...), len(kept)
	return dropped
}
