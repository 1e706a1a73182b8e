package terms_test

import (
	"fmt"
	"strings"
	"testing"

	"corbel/engine/index/terms"
)

func TestSieveAgreesWithCount(t *testing.T) {
	wanted := []terms.Term{terms.Of("absent"), terms.Of("retry"), terms.Of("retry", "count"), terms.Of("w7")}
	sieve := terms.NewSieve(wanted)
	for _, size := range []int{0, 8, 500} { // a small bag is walked, and a large one searched
		var text strings.Builder
		for i := range size {
			fmt.Fprintf(&text, "w%d retryCount ", i)
		}
		bag, counts := terms.NewBag(text.String()), make([]int, len(wanted))
		sieve.Sift(bag, func(position, count int) { counts[position] += count })
		for i, term := range wanted {
			if position, ok := sieve.Position(term); counts[i] != bag.Count(term) || position != i || !ok {
				t.Errorf("size %d, term %d: sifted %d of %d, placed at %d", size, i, counts[i], bag.Count(term), position)
			}
		}
	}
	if _, ok := sieve.Position(terms.Of("other")); ok {
		t.Error("a term that the sieve lacks has a position")
	}
}
