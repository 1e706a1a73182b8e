package rank

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestNarrow(t *testing.T) {
	for _, c := range []struct {
		name string
		hot  []int
		want []Lines
	}{
		{"nothing stands out", nil, []Lines{{3, 32}}},
		{"only the declaration does", []int{3}, []Lines{{3, 32}}},
		{"two hunks", []int{50, 150}, []Lines{{3, 3}, {44, 56}, {144, 156}}},
	} {
		p := Place{Lines: Lines{1, 200}, head: 3, heat: make([]float64, 200)}
		for _, line := range c.hot {
			p.heat[line-1] = 1
		}
		if got := p.Narrow(30); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestNarrowStaysInBounds(t *testing.T) {
	const seed = 5
	random := rand.New(rand.NewPCG(seed, 0))
	for round := range 2000 {
		length, n := 1+random.IntN(80), 3+random.IntN(40)
		p := Place{Lines: Lines{10, 9 + length}, head: random.IntN(2) * (10 + random.IntN(length)), heat: make([]float64, length)}
		for range random.IntN(10) {
			p.heat[random.IntN(length)] = random.Float64()
		}
		runs, total, last := p.Narrow(n), 0, p.First-2
		for _, run := range runs {
			if run.First <= last+1 || run.Last < run.First || run.Last > p.Last {
				total = n
			}
			total, last = total+run.Len(), run.Last
		}
		if total == 0 || total > n || p.head > 0 && !slices.ContainsFunc(runs, Lines{p.head, p.head}.overlaps) {
			t.Fatalf("seed %d, round %d: %+v narrowed to %d lines is %v", seed, round, p, n, runs)
		}
	}
}
