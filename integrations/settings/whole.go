package settings

import (
	"fmt"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/store"
)

// Whole is a file that corbel writes from start to end: TOML, or Markdown with
// front matter. A comment in it has the hash of the rest, so that any build, in
// any clone, can tell whether a person has edited it. It is theirs from then on.
type Whole struct{ Text string }

const stampFormat = "# corbel %s: updated and removed by corbel until you edit this file.\n"

var stampLine = lazy.Regexp(`(?m)^# corbel ([0-9a-f]{8}): updated and removed by corbel until you edit this file\.\n`)

func stampOf(text string) string {
	return fmt.Sprintf(stampFormat, store.Digest(strings.TrimRight(text, space))[:8])
}

// unedited returns the stamp of a text that still matches it. Line ends do not count, as git changes them.
func unedited(text string) (stamp string, ok bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	stamp = stampLine().FindString(text)
	return stamp, stamp == stampOf(strings.Replace(text, stamp, "", 1))
}

// In reports whether corbel wrote text, be it outdated or edited since.
func (w Whole) In(text string) (bool, error) {
	stamp, _ := unedited(text)
	return stamp != "", nil
}

// Add returns the file, unless text is someone's own work.
func (w Whole) Add(text string) (string, error) {
	want := stampOf(w.Text)
	if stamp, ok := unedited(text); text != "" && (!ok || stamp == want) {
		return text, nil
	}
	fresh := want + w.Text
	if rest, ok := strings.CutPrefix(w.Text, "---\n"); ok {
		fresh = "---\n" + want + rest
	}
	return strings.ReplaceAll(fresh, "\n", newline(text)), nil
}

// Remove returns the empty text, unless text is someone's own work.
func (w Whole) Remove(text string) (string, error) {
	if _, ok := unedited(text); ok {
		return "", nil
	}
	return text, nil
}
