// Package timeline keeps what happened in a repository, as events in the local records.
//
// An event is stored under an id that sorts by its time, and is listed under each of its
// terms: its checkout, kind, actor, session, run, nodes, paths and words. A query walks the
// lists of its terms backwards together, so its cost follows its answer and not the timeline's length.
package timeline

import (
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"corbel/engine/git"
)

// Kind says what sort of thing happened.
type Kind string

// The kinds of event.
const (
	Session  Kind = "session"
	Edit     Kind = "edit"
	Command  Kind = "command"
	Test     Kind = "test"
	Index    Kind = "index"
	Note     Kind = "note"
	Decision Kind = "decision"
	Run      Kind = "run"
	Todo     Kind = "todo"
)

// The actors.
const (
	Agent  = "agent"
	Person = "person"
	Corbel = "corbel"
)

// Kinds and Actors list all that there are.
var (
	Kinds  = []Kind{Session, Edit, Command, Test, Index, Note, Decision, Run, Todo}
	Actors = []string{Agent, Person, Corbel}
)

// Event is one thing that happened. It never changes once it is stored.
type Event struct {
	// ID sorts as At does. Append fills it, and At if that is zero.
	ID    string    `json:"id"`
	At    time.Time `json:"at"`
	Kind  Kind      `json:"kind"`
	Actor string    `json:"actor"`
	// Session is CLIENT:ID and Run is a run's id. Either may be empty.
	Session string `json:"session,omitempty"`
	Run     string `json:"run,omitempty"`
	// Summary is stored as one short line. It need not repeat the paths.
	Summary string `json:"summary"`
	// Failed marks a command or a test that did not pass, and a rejection.
	Failed bool `json:"failed,omitempty"`
	// Target is what it is about, as inspect takes it, such as request:ID.
	Target string `json:"target,omitempty"`
	// Nodes has ids. Append adds the nodes that hold Paths.
	Nodes []string `json:"nodes,omitempty"`
	// Paths are relative to the checkout. MorePaths counts those that Append left out of a long list.
	Paths     []string `json:"paths,omitempty"`
	MorePaths int      `json:"morePaths,omitempty"`
	// Once, if set, is the same for each delivery of one event, of which only the first is stored. It is not read back.
	Once string `json:"-"`
}

// record is an event with all that is needed to find its other keys again.
type record struct {
	Event
	Checkout string `json:"checkout"`
	// Within has the nodes that it is listed under besides its own: those above them, and those left out of a long list.
	Within   []string `json:"within,omitempty"`
	Delivery string   `json:"delivery,omitempty"`
}

const (
	eventPrefix    = "event/"
	listPrefix     = "event-by/"
	deliveryPrefix = "event-once/"
)

// list returns the prefix under which the ids of a term's events are kept.
func list(field byte, value string) string { return listPrefix + string(field) + value + "\x00" }

// lists names the lists that hold every event with all of these values. An empty value asks for nothing.
func (r *record) lists(words []string) (all []string) {
	add := func(field byte, values ...string) {
		for _, value := range values {
			if value != "" {
				all = append(all, list(field, value))
			}
		}
	}
	// The likely shortest come first, as the first list leads a query.
	add('r', r.Run)
	add('s', r.Session)
	add('p', r.Paths...)
	add('w', words...)
	add('n', r.Nodes...)
	add('n', r.Within...)
	add('k', string(r.Kind))
	add('a', r.Actor)
	add('c', r.Checkout)
	return all
}

// keys lists a stored event's keys, apart from its own and that of its delivery.
func (r *record) keys() []string {
	words := wordsOf(r.Summary + " " + strings.Join(r.Paths, " "))
	keys := r.lists(words[:min(len(words), maxWords)])
	for i := range keys {
		keys[i] += r.ID
	}
	return keys
}

// wordsOf returns the runs of letters and digits in a text, in lower case and each once.
func wordsOf(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if word = word[:min(len(word), longestWord)]; !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

var sortable = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

func digest(text string, bytes int) string {
	sum := sha256.Sum256([]byte(text))
	return sortable.EncodeToString(sum[:bytes])
}

// checkoutOf names a checkout in a way that survives its being moved.
func checkoutOf(repo git.Repo) string {
	return digest(repo.RelativeGitDir(), 5)
}

// idAt gives 7 bytes to a time in microseconds and 3 to a serial number.
func idAt(at time.Time, serial uint32) string {
	id := binary.BigEndian.AppendUint64(nil, uint64(min(max(at.UnixMicro(), 0), 1<<56-1)))[1:]
	return sortable.EncodeToString(append(id, byte(serial>>16), byte(serial>>8), byte(serial)))
}

// serials keeps the events of one microsecond apart and in order. Each process starts elsewhere.
var serials = struct {
	sync.Mutex
	last uint32
}{last: rand.Uint32N(1 << 23)}

func newID(at time.Time) string {
	serials.Lock()
	defer serials.Unlock()
	serials.last++
	return idAt(at, serials.last)
}

// IsID reports whether a text has the form of an event's id.
func IsID(text string) bool {
	id, err := sortable.DecodeString(text)
	return err == nil && len(id) == 10 && len(text) == 16
}
