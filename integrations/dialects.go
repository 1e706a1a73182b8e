package integrations

import (
	"slices"

	"corbel/engine/hook"
	"corbel/engine/store"
	"corbel/integrations/claude"
	"corbel/integrations/codex"
	"corbel/integrations/cursor"
	"corbel/integrations/payload"
)

// dialects has one for each of Clients.
var dialects = []payload.Dialect{codex.Dialect, claude.Dialect, cursor.Dialect}

// ReadEvent reads the input of the hook for one of Names. It returns the dialect of the
// client that sent it, which may be another. What cannot be read is an event of no kind.
func ReadEvent(client string, data []byte) (payload.Dialect, hook.Event) {
	dialect := dialects[slices.IndexFunc(dialects, func(d payload.Dialect) bool { return d.Name == client })]
	var p payload.Payload
	text, _ := store.Text(data)
	if !payload.Decode([]byte(text), &p) {
		return dialect, hook.Event{}
	}
	if i := slices.IndexFunc(dialects, func(d payload.Dialect) bool { return d.Sent != nil && d.Sent(&p) }); i >= 0 {
		dialect = dialects[i]
	}
	return dialect, dialect.Read(&p)
}

// Clues returns what may lead to the session that makes a call.
func Clues(call payload.Call) (clues []hook.Clue) {
	for _, d := range dialects {
		clues = append(clues, d.Clues(call)...)
	}
	return clues
}
