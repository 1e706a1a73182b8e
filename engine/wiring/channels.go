package wiring

import (
	"maps"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lazy"
)

// Channel is a name under which the processes of an Electron or Tauri application talk.
type Channel struct {
	Name string
	// To is the process that listens: "main", "renderer" or "tauri".
	To       string
	Handlers []Handler
	Senders  []Caller
}

var channelWords = wordsOf("ipcMain ipcRenderer webContents")

// Channels returns the channels that code sends to or listens on, sorted by name.
var Channels = index.PerSnapshot(func(s *index.Snapshot) (channels []Channel) {
	l := &listener{machine: newMachine(s), channels: map[string]*Channel{}}
	var roots []index.ID
	for id, f := range s.Files {
		if f.Language != "Go" && readable(f) && (channelWords.in(f) || importsAny(f, "electron", tauriAPI)) {
			roots = append(append(roots, index.ID(id)), s.Importers(index.ID(id))...)
		}
		if strings.HasSuffix(f.Path, ".rs") && f.Role == index.Source && mentions(f, "tauri") {
			commands, _ := tauriCommands(s, f)
			for _, h := range commands {
				h.File = index.ID(id)
				channel := l.channel(h.Name, "tauri")
				channel.Handlers = append(channel.Handlers, h)
			}
		}
	}
	slices.Sort(roots)
	l.run(l, slices.DeleteFunc(slices.Compact(roots), func(id index.ID) bool { return !readable(s.Files[id]) }))
	for _, key := range slices.Sorted(maps.Keys(l.channels)) {
		channel := l.channels[key]
		slices.SortStableFunc(channel.Handlers, func(a, b Handler) int { return a.compare(b.Site) })
		channel.Handlers, channel.Senders = slices.CompactFunc(channel.Handlers, func(a, b Handler) bool { return a.Site == b.Site }), distinct(channel.Senders)
		channels = append(channels, *channel)
	}
	return channels
})

const tauriAPI = "@tauri-apps/api"

var tauriCommand = lazy.Regexp(`(?m)^[ \t]*#\[(?:tauri::)?command\b[^\]]*\](?:\s*(?:#\[[^\]]*\]|//.*))*\s*(?:pub(?:\([^)]*\))?\s+)?(?:async\s+)?fn\s+(\w+)`)

var tauriCommands = index.PerContent(func(_, source string) (found []Handler, _ error) {
	line, counted := int32(1), 0
	for _, at := range tauriCommand().FindAllStringSubmatchIndex(source, -1) {
		line, counted = line+int32(strings.Count(source[counted:at[2]], "\n")), at[2]
		found = append(found, Handler{Site{Line: line}, strings.Clone(source[at[2]:at[3]]), true})
	}
	return found, nil
})

// listener is the observer that finds channels.
type listener struct {
	*machine
	channels map[string]*Channel
	// found counts the senders and handlers.
	found int
}

func (l *listener) channel(name, to string) *Channel {
	l.found++
	key := name + hole + to
	if l.channels[key] == nil {
		l.channels[key] = &Channel{Name: name, To: to}
	}
	return l.channels[key]
}

func (l *listener) follows(value) bool             { return false }
func (l *listener) instance(outside, *scope) value { return nil }
func (l *listener) defined(*object)                {}

func (l *listener) called(c *call) (value, bool) {
	if result, ok := l.wrapper(c); ok {
		return result, true
	}
	// A preload script hands ipcRenderer on under its own name, and a manager is named after it, so those count too.
	owner, name := c.receiver(), c.name
	if imported, ok := c.callee.(outside); ok && strings.HasPrefix(string(imported), "electron") {
		parts := strings.Split(string(imported), ".")
		owner, name = parts[max(0, len(parts)-2)], parts[len(parts)-1]
	} else if strings.HasPrefix(string(imported), tauriAPI) && strings.HasSuffix(string(imported), ".invoke") {
		owner, name = "tauri", "invoke"
	}
	listens := slices.Contains([]string{"on", "once", "handle", "handleOnce", "addListener"}, name)
	sends := slices.Contains([]string{"send", "sendSync", "invoke", "postMessage"}, name)
	inMain, inRenderer := strings.HasPrefix(owner, "ipcMain"), strings.HasPrefix(owner, "ipcRenderer")
	var to string
	switch {
	case inMain && listens, inRenderer && sends:
		to = "main"
	case inRenderer && listens, (inMain || owner == "webContents" || owner == "sender") && sends, name == "reply" && mentions(c.in.module.File, "ipcMain"):
		to = "renderer"
	case owner == "tauri" && sends:
		to = "tauri"
	default:
		return nil, false
	}
	written := l.text(c.at(0))
	origin := c.origin(written)
	if strings.Contains(written, hole) || written == "" || listens && origin.in.module.Role == index.Test {
		return nil, true
	}
	channel := l.channel(written, to)
	if listens {
		last := len(origin.args) - 1
		channel.Handlers = append(channel.Handlers, l.handler(origin.at(last), origin.nodeAt(last, ""), origin))
	} else {
		channel.Senders = append(channel.Senders, Caller{Site: origin.site()})
	}
	return nil, true
}

// wrapper follows a call that passes a string to a function of a file which uses IPC itself.
func (l *listener) wrapper(c *call) (value, bool) {
	f, ok := c.callee.(*function)
	if !ok || c.args == nil || !channelWords.in(f.scope.module.File) && !importsAny(f.scope.module.File, tauriAPI) {
		return nil, false
	}
	if name, ok := l.force(c.args[0]).(text); ok {
		c.args[0] = name
		before := l.found
		result := l.enter(f, c)
		return result, l.found > before
	}
	return nil, false
}
