package memory

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"corbel/engine/lists"
)

func TestARenewedLexiconEqualsAFreshOne(t *testing.T) {
	r, words := rand.New(rand.NewPCG(7, 7)), []string{"tax", "taxi", "bank", "card", "refund", "till"}
	var all []*Entry
	var renewed *lexicon
	for round := range 40 {
		all = slices.DeleteFunc(slices.Clone(all), func(*Entry) bool { return r.IntN(20) == 0 })
		for range r.IntN(maxTurnover / 4) {
			m := &Memory{}
			m.Text = fmt.Sprint(words[r.IntN(len(words))], " ", words[r.IntN(len(words))])
			all = slices.Insert(all, r.IntN(len(all)+1), &Entry{Record: m})
		}
		fresh := newLexicon(all, nil)
		renewed = newLexicon(all, renewed)
		for _, word := range words {
			var want []int
			for i, w := range fresh.wordings {
				if lists.InSorted(w.all, word) {
					want = append(want, i)
				}
			}
			if got := slices.Sorted(slices.Values(renewed.holders(word))); !slices.Equal(got, want) {
				t.Fatalf("in round %d, %s is held by %v, want %v", round, word, got, want)
			} else if got, want := renewed.rarest([]string{word}), fresh.rarest([]string{word}); !slices.Equal(got, want) {
				t.Fatalf("in round %d, %s starts a word of %v, want %v", round, word, got, want)
			}
		}
	}
	if len(renewed.volumes[0].wordings) == 0 {
		t.Error("the first volume was never made")
	}
}
