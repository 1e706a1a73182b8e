// Package terms turns text into bags of search terms.
//
// An identifier gives its parts, each adjacent pair of parts, and all of them
// joined, in lower case: parseHTTPHeader gives parse, http, header, parsehttp,
// httpheader and parsehttpheader. So a query's words match however the code
// joins them.
//
// Each file keeps its own sorted bag, and there is no inverted index. A query
// looks into every bag, which takes about a millisecond for each thousand files,
// and in return an edit or a start from the cache has nothing to rebuild.
package terms

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Term is the hash of a lower-case word.
type Term uint32

const (
	seed  Term = 2166136261
	prime Term = 16777619
)

func (t Term) extend(r rune) Term { return (t ^ Term(r)) * prime }

// Of returns the term of words joined, whatever their case and punctuation.
func Of(words ...string) Term {
	term := seed
	for _, word := range words {
		for _, r := range word {
			if classOf(r) >= lower {
				term = term.extend(unicode.ToLower(r))
			}
		}
	}
	return term
}

// Token is one part of an identifier.
type Token struct {
	// Start and End are the part's bytes in the text.
	Start, End int
	// Place is the number of parts before this one in its identifier.
	Place int
	// Last is set for the final part of an identifier.
	Last bool
	// Part is the part's own term; Pair joins it to the part before, and Whole to all before.
	Part, Pair, Whole Term
}

type class uint8

const (
	other class = iota
	joiner
	lower
	upper
	digit
	// single characters are words by themselves, as in Chinese.
	single
)

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r == '_':
		return joiner
	case r < utf8.RuneSelf:
		return other
	}
	return wideClassOf(r)
}

func wideClassOf(r rune) class {
	switch {
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return single
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower
	}
	return other
}

// Tokens yields the parts of every identifier and word in text.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		var token Token
		open, previous := false, other
		for i, r := range text {
			current := classOf(r)
			switch current {
			case other:
				if token.Last = true; open && !yield(token) {
					return
				}
				open = false
			case joiner:
			default:
				if !open {
					token, open = Token{Start: i, Part: seed, Whole: seed}, true
				} else if (current != lower || previous > upper || previous == joiner) && startsPart(previous, current, text[i+1:]) {
					if !yield(token) {
						return
					}
					token = Token{Start: i, Place: token.Place + 1, Part: seed, Pair: token.Part, Whole: token.Whole}
				}
				token.End = i + 1
				if current == upper || r >= utf8.RuneSelf {
					token.End, r = i+utf8.RuneLen(r), unicode.ToLower(r)
				}
				token.Part, token.Pair, token.Whole = token.Part.extend(r), token.Pair.extend(r), token.Whole.extend(r)
			}
			previous = current
		}
		if token.Last = true; open {
			yield(token)
		}
	}
}

func startsPart(previous, current class, rest string) bool {
	if previous == upper && current == upper { // the H of HTTPHeader's second word, but not the L of URLs
		return len(rest) > 1 && classOf(rune(rest[0])) == lower && (rest[0] != 's' || classOf(rune(rest[1])) == lower)
	}
	return previous != current || current == single
}

// Bag counts terms. It is a length, then entries sorted by term: four bytes of
// term and one of count. The empty string is an empty bag.
type Bag string

const (
	headerSize = 4
	entrySize  = 5
)

// Len is the number of parts in the text that the bag was made from.
func (b Bag) Len() int {
	if b == "" {
		return 0
	}
	return int(b.uint32(0))
}

func (b Bag) uint32(at int) uint32 {
	s := b[at : at+4]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// Count returns how often term occurs, up to 255.
func (b Bag) Count(term Term) int {
	size := len(b) / entrySize
	if size == 0 {
		return 0
	}
	// Hashes are spread evenly, so the term's value says about where it is.
	want := spread(term)
	i := int(uint64(want) * uint64(size) >> 32)
	for i > 0 && b.uint32(headerSize+i*entrySize) > want {
		i--
	}
	for i < size-1 && b.uint32(headerSize+i*entrySize) < want {
		i++
	}
	if at := headerSize + i*entrySize; b.uint32(at) == want {
		return int(b[at+4])
	}
	return 0
}

// spread mixes a term's bits, since short words differ only in the low ones.
func spread(term Term) uint32 { return uint32(term^term>>15) * 0x9E3779B1 }

// NewBag counts the terms of texts.
func NewBag(texts ...string) Bag {
	c := counters.Get().(*counter)
	defer counters.Put(c)
	length := 0
	for _, text := range texts {
		for token := range Tokens(text) {
			length++
			c.add(token.Part)
			if token.Place > 0 {
				c.add(token.Pair)
			}
			if token.Place > 1 && token.Last {
				c.add(token.Whole)
			}
		}
	}
	return c.drain(length)
}

var counters = sync.Pool{New: func() any { return &counter{slots: make([]uint64, 1<<12)} }}

// counter is a hash table whose slots hold a spread term above an 8-bit count.
type counter struct {
	slots []uint64
	used  []uint64 // indexes into slots
}

func (c *counter) add(term Term) { c.insert(uint64(spread(term))<<8 | 1) }

func (c *counter) insert(entry uint64) {
	mask := uint64(len(c.slots) - 1)
	for i := entry >> 16 & mask; ; i = (i + 1) & mask {
		switch slot := c.slots[i]; {
		case slot == 0:
			c.slots[i], c.used = entry, append(c.used, i)
			if len(c.used) > len(c.slots)/2 {
				c.grow()
			}
			return
		case slot>>8 == entry>>8:
			if uint8(slot) < 255 {
				c.slots[i]++
			}
			return
		}
	}
}

func (c *counter) grow() {
	old := *c
	*c = counter{slots: make([]uint64, 4*len(old.slots))}
	for _, i := range old.used {
		c.insert(old.slots[i])
	}
}

// drain returns the counts as a bag and empties the table.
func (c *counter) drain(length int) Bag {
	if length == 0 {
		return ""
	}
	entries := c.used
	for n, i := range c.used {
		entries[n], c.slots[i] = c.slots[i], 0
	}
	c.used = c.used[:0]
	slices.Sort(entries)
	bag := binary.LittleEndian.AppendUint32(make([]byte, 0, headerSize+len(entries)*entrySize), uint32(length))
	for _, entry := range entries {
		bag = append(binary.LittleEndian.AppendUint32(bag, uint32(entry>>8)), uint8(entry))
	}
	return Bag(bag)
}
