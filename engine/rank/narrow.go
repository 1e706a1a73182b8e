package rank

import "slices"

const (
	// window is the number of lines that are taken around a line that matters.
	window = 13
	// A further window needs this share of the first one's heat.
	warmEnough = 1.0 / 3
	// A gap of up to smallGap lines is not worth leaving.
	smallGap = 2
)

// Narrow returns at most n of a place's lines, in order, n being 3 or more: all of
// them, or the line that declares its symbol and the runs that matter most.
func (p Place) Narrow(n int) []Lines {
	if p.Len() <= n {
		return []Lines{p.Lines}
	}
	heat, taken := slices.Clone(p.heat), make([]bool, p.Len())
	if p.head > 0 {
		taken[p.head-p.First], heat[p.head-p.First], n = true, 0, n-1
	}
	if p.named > 0 {
		taken[p.named-p.First], heat[p.named-p.First], n = true, 0, n-1
	}
	take := func(from, to int) {
		for i := from; i < min(to, len(taken)) && n > 0; i++ {
			if !taken[i] {
				taken[i], heat[i], n = true, 0, n-1
			}
		}
	}
	size := min(window, n)
	at, first := hottest(heat, size)
	if first == 0 { // nothing stands out, so it is read from the top
		take(max(p.head-p.First, 0), p.Len())
	}
	for sum := first; n >= size/2+1 && sum > first*warmEnough; at, sum = hottest(heat, min(size, n)) {
		take(at, at+size)
	}
	var runs []Lines
	for i := range taken {
		switch line, last := p.First+i, len(runs)-1; {
		case !taken[i]:
		case last >= 0 && line-runs[last].Last-1 <= min(smallGap, n):
			n -= line - runs[last].Last - 1
			runs[last].Last = line
		default:
			runs = append(runs, Lines{line, line})
		}
	}
	return runs
}

// hottest returns the start of the n lines with the most heat, preferring to have it in their middle.
func hottest(heat []float64, n int) (start int, most float64) {
	for at := range len(heat) - n + 1 {
		sum := 0.0
		for i, h := range heat[at : at+n] {
			sum += h * float64(n+min(i, n-1-i))
		}
		if sum > most {
			start, most = at, sum
		}
	}
	return start, most
}
