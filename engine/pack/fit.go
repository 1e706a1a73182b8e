package pack

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/phrase"
	"corbel/engine/rank"
)

const (
	// listShare is the most of a budget, in percent, that the lists take while there is source to quote.
	listShare = 55
	// maxPointers is the most passages that a file points at without quoting them.
	maxPointers = 2
	// A passage is worth a pointer from worthPointing of its file's best, and worth
	// quoting from worthQuoting of the pack's best.
	worthPointing, worthQuoting = 0.5, 0.12
	// A quoted passage has a line for each bytesPerLine of the budget, and is cut to no fewer than fewestLines.
	bytesPerLine, fewestLines = 350, 5
	// maxLine is the most bytes that are quoted of a line.
	maxLine = 400
	// maxQuoted is the most passages that are tried.
	maxQuoted = 60
)

// point adds pointers to a file's best symbols.
func (f *File) point() {
	for _, place := range f.places[:min(len(f.places), maxPointers)] {
		if place.Score >= worthPointing {
			f.put(Passage{Symbol: place.Symbol, Lines: place.Lines})
		}
	}
}

// put adds a passage, or replaces the one of the same lines. Earlier copies of Passages stay as they were.
func (f *File) put(passage Passage) {
	i, found := slices.BinarySearchFunc(f.Passages, passage.First, func(p Passage, first int) int { return p.First - first })
	if f.Passages = slices.Clone(f.Passages); found {
		f.Passages[i] = passage
	} else {
		f.Passages = slices.Insert(f.Passages, i, passage)
	}
}

// Fit makes measure, which sizes the pack as it stands, at most budget. It
// shortens the lists to their share, quotes the best passages, and gives what is
// left back to the lists.
func (p *Pack) Fit(budget int, measure func() int) {
	size := func() int {
		p.Commands = p.commandsFor(p.Shown.Tests)
		return measure()
	}
	lists := []*int{&p.Shown.Files, &p.Shown.Tests, &p.Shown.Conventions, &p.Shown.Nodes}
	for _, section := range p.sections {
		lists = append(lists, &section.Shown)
	}
	var dropped []*int
	shorten := func(room, keep int) {
		for size() > room {
			longest := lists[0]
			for _, list := range lists[1:] { // the files are the last to go, so they count half
				if longest == lists[0] && *list > *longest/2 || *list >= *longest {
					longest = list
				}
			}
			if *longest <= keep {
				return
			}
			*longest--
			dropped = append(dropped, longest)
		}
	}
	p.Unquoted = len(p.candidates())
	if p.Unquoted > 0 {
		shorten(budget*listShare/100, 1)
	}
	shorten(budget, 0)
	quoted := p.quote(max(budget/bytesPerLine, fewestLines), func() bool { return size() <= budget })
	var full []*int
	for _, list := range slices.Backward(dropped) {
		if slices.Contains(full, list) {
			continue
		}
		*list++
		if p.Unquoted = len(p.candidates()) - quoted; size() > budget {
			*list--
			full = append(full, list)
		}
	}
	p.Unquoted, p.Commands = len(p.candidates())-quoted, p.commandsFor(p.Shown.Tests)
}

// candidate is a passage that may be quoted.
type candidate struct {
	file  *File
	place rank.Place
	worth float64
}

// candidates returns the passages of the shown files that are worth quoting, the best first.
func (p *Pack) candidates() (found []candidate) {
	for n, list := range [][]File{p.Files[:p.Shown.Files], p.Tests[:p.Shown.Tests]} {
		for i := range list {
			weight := weightOf(list, i)
			if n > 0 && len(p.Files) > 0 { // the code comes before its tests
				weight /= 2
			}
			for j, place := range list[i].places {
				worth := weight * place.Score * place.Score
				if !place.Pinned { // a first look at another file says more than a fourth at this one
					worth /= 1 + float64(j)/3
				}
				if worth >= worthQuoting && (n == 0 || place.Pinned || list[i].hit.Tier == rank.Seeded) {
					found = append(found, candidate{&list[i], place, worth})
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	return found
}

// weightOf says how likely a file of a list is to be where the work is, from 1 down.
func weightOf(list []File, i int) float64 {
	hit := list[i].hit
	if hit.Tier == rank.Seeded {
		return 1
	}
	share := hit.Score / list[slices.IndexFunc(list, func(f File) bool { return f.hit.Tier == hit.Tier })].hit.Score
	if hit.Tier < list[0].hit.Tier {
		return share * share / 3
	}
	return share * share / (1 + float64(i)/5)
}

// quote adds the source of each candidate that fits, cut shorter if need be, and returns how many did.
func (p *Pack) quote(most int, fits func() bool) (quoted int) {
	const giveUp = 3 // candidates in a row that do not fit
	candidates, misses := p.candidates(), 0
	for i, c := range candidates[:min(len(candidates), maxQuoted)] {
		lines := most
		if i == 0 {
			lines *= 2
		} else if c.worth < 0.4 {
			lines /= 2
		}
		if p.try(c, max(lines, fewestLines), fits) {
			quoted, misses = quoted+1, 0
		} else if misses++; misses == giveUp {
			break
		}
	}
	return quoted
}

func (p *Pack) try(c candidate, lines int, fits func() bool) bool {
	before := c.file.Passages
	for ; ; lines = max(min(lines, c.place.Len())*2/3, fewestLines) {
		passage := Passage{Symbol: c.place.Symbol, Lines: c.place.Lines}
		for _, part := range c.place.Narrow(lines) {
			passage.Source = append(passage.Source, Excerpt{Lines: part, Text: plainLines(c.file.source, part)})
		}
		// Screening is slow beside measuring, so it waits until the passage is likely to stay.
		if c.file.put(passage); fits() {
			for i, e := range passage.Source {
				passage.Source[i].Text = cutLines(p.screen(c.file.source, e.First, e.Last))
			}
			if fits() {
				return true
			}
		}
		if c.file.Passages = before; lines == fewestLines {
			return false
		}
	}
}

// cutLines comes after the screen, which might not know a secret by its start.
func cutLines(text string) string {
	var cut strings.Builder
	for line := range strings.Lines(text) {
		body := strings.TrimSuffix(line, "\n")
		cut.WriteString(phrase.Cut(body, maxLine) + line[len(body):])
	}
	return cut.String()
}

func plainLines(source string, lines rank.Lines) string {
	start, end, n := 0, 0, 0
	for line := range strings.Lines(source) {
		if n++; n < lines.First {
			start += len(line)
		}
		if end += len(line); n == lines.Last {
			break
		}
	}
	return source[start:end]
}
