package service

import (
	"fmt"
	"time"

	"corbel/engine/git"
	"corbel/engine/hook"
	"corbel/tools"
)

// Op says what a request asks for.
type Op string

// The operations, by what they write.
const (
	// Call writes the answer of a tool.
	Call Op = "call"
	// Index writes an Indexed, as JSON, once the checkout is indexed.
	Index Op = "index"
	// Export writes what a tools.Exporting asks for, in pieces.
	Export Op = "export"
	// TopNodes writes the top level of the map, as a JSON list of resources.Node.
	TopNodes Op = "top-nodes"
	// IDs writes the ids of a Kind of resource that complete Typed, as a JSON list.
	IDs Op = "ids"
	// Decide carries out a tools.Deciding, which no tool can send, and writes a tools.Docket, as JSON.
	Decide Op = "decide"
	// Hook writes the hook.Answer to an Event, as JSON, unless that is silence.
	Hook Op = "hook"
	// Prove carries out a tools.Proving, which no tool can send, and writes a tools.Proved, as JSON.
	Prove Op = "prove"
	// Drive carries out a tools.Driving, which no tool can send, and writes a tools.Driven, as JSON.
	Drive Op = "drive"
	// Keep carries out a tools.Keeping, which no tool can send, and writes a tools.Kept, as JSON.
	Keep Op = "keep"
)

// Request is one piece of work. It travels to the daemon as JSON.
type Request struct {
	Op   Op       `json:"op"`
	Repo git.Repo `json:"repo"`
	// Dir and Env are the caller's working directory and environment.
	Dir string   `json:"dir,omitempty"`
	Env []string `json:"env,omitempty"`
	// Patience, if set, is how long to wait before giving up with ErrIndexing.
	Patience time.Duration `json:"patience,omitempty"`

	// Embed makes Index also wait for semantic search, where that is on.
	Embed bool `json:"embed,omitempty"`

	// Key is random, and stays the same when the request is sent again.
	Key string `json:"key,omitempty"`
	// Session is that of the agent who asks, if known.
	Session string `json:"session,omitempty"`
	// Process is 0, or the id of a process that lives as long as the session.
	Process int `json:"process,omitempty"`
	// MCP is set for a client's call of a tool, whose Dir says only where the session began.
	MCP bool `json:"mcp,omitempty"`

	Tool string `json:"tool,omitempty"`
	// Arguments is JSON as the caller wrote it, which may be malformed.
	Arguments string `json:"arguments,omitempty"`
	JSON      bool   `json:"json,omitempty"`
	// Foreign is set on any call from a linked project, and Linked too if that adds the answer to its own.
	Foreign bool `json:"foreign,omitempty"`
	Linked  bool `json:"linked,omitempty"`

	Kind     string         `json:"kind,omitempty"`
	Typed    string         `json:"typed,omitempty"`
	Deciding tools.Deciding `json:"deciding,omitzero"`
	Event    hook.Event     `json:"event,omitzero"`
	Proving  *tools.Proving `json:"proving,omitempty"`
	Driving  *tools.Driving `json:"driving,omitempty"`
	Keeping  tools.Keeping  `json:"keeping,omitzero"`
	// Exporting goes with Export.
	Exporting tools.Exporting `json:"exporting,omitzero"`
	// Opening is for the daemon itself.
	Opening Opening `json:"opening,omitzero"`
}

// Opening asks for the viewer's links.
type Opening struct {
	// Port, if set, is the one to keep from now on, or 0 for any.
	Port *int `json:"port,omitempty"`
	// Forget first ends all links and pairings.
	Forget bool `json:"forget,omitempty"`
	Pair   bool `json:"pair,omitempty"`
}

// Progress counts the files of the indexing under way. Total is 0 until they are listed.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
	// Embedding is set once they count the texts of semantic search instead.
	Embedding bool `json:"embedding,omitempty"`
}

func (p Progress) String() string {
	if p.Total == 0 {
		return "listing the files"
	} else if p.Embedding {
		return fmt.Sprintf("%d of %d texts embedded", p.Done, p.Total)
	}
	return fmt.Sprintf("%d of %d files read", p.Done, p.Total)
}

// Indexed is the result of Index.
type Indexed struct {
	Checkout string `json:"checkout"`
	Files    int    `json:"files"`
}
