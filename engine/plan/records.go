package plan

import (
	"cmp"
	"strings"

	"corbel/engine/document"
)

// Header is what every record has apart from its front matter.
type Header struct {
	// ID is the file's name without its extension, in lower case.
	ID string
	// Path is empty for a record that has no file yet.
	Path string
	// Title is the heading that the body starts with, and Text the rest of the body.
	Title, Text string
	// Withheld marks a record that a never-send pattern names. It then lacks its Title, its Text and its other prose, and saving it keeps those of its file.
	Withheld bool
	// Faults are its mistakes, and Warnings its unknown keys. A record with faults holds what could be read.
	Faults, Warnings []Problem

	lines map[string]int32
}

// Head returns the header itself, so that every record is a Record.
func (h *Header) Head() *Header { return h }

// Name is the title, or else the id.
func (h *Header) Name() string { return cmp.Or(h.Title, h.ID) }

// Headline is the title, or else the first line of the text.
func (h *Header) Headline() string {
	line, _, _ := strings.Cut(strings.TrimSpace(h.Text), "\n")
	return cmp.Or(h.Title, line)
}

// At returns a problem at the line of a key of the front matter.
func (h *Header) At(key, reason string) Problem { return Problem{h.Path, max(1, h.lines[key]), reason} }

// Record is a pointer to a struct that embeds Header: in the plan a Flow, a Node, a Rule or a Note.
type Record interface {
	Head() *Header
	// Folder is the name of the folder that records of its type are in.
	Folder() string
}

// Structure is the id of the flow of the code's own hierarchy, which needs no file.
const Structure = "structure"

// Flow is a diagram: the structure, or a lens over the same code.
type Flow struct {
	Header   `json:"-"`
	Complete bool    `json:"complete,omitempty" jsonschema_description:"For the structure: every source file should be in some declared node's scope."`
	Groups   []Group `json:"groups,omitempty" jsonschema_description:"Frames around sibling nodes, which join one by their own key group."`
}

// Group is a frame around some nodes of a flow.
type Group struct {
	ID    string `json:"id" jsonschema:"required"`
	Name  string `json:"name,omitempty"`
	Color Color  `json:"color,omitempty"`
	Other Other  `json:"-"`
}

// Other keeps the unknown keys of an item of a list, so that they survive an edit.
type Other []document.Value

// The stages that are committed. The others are local, and computed.
const (
	PlanApproved = "plan-approved"
	Approved     = "approved"
)

// Node is a part of the software as it should be. Its Text is its living doc.
type Node struct {
	Header      `json:"-"`
	Kind        string      `json:"kind,omitempty" jsonschema_description:"A word such as component, service, feature, data-store or actor."`
	Flow        Ref         `json:"flow,omitempty" jsonschema_description:"Default: its parent's flow, or else structure."`
	Parent      Ref         `json:"parent,omitempty" jsonschema_description:"Default: the node that holds its files on the derived map, or the top of its lens."`
	Group       Ref         `json:"group,omitempty" jsonschema_description:"A group of its flow."`
	Stage       string      `json:"stage,omitempty" jsonschema:"enum=plan-approved,enum=approved" jsonschema_description:"Default: approved."`
	Locked      bool        `json:"locked,omitempty" jsonschema_description:"Refuse an agent's changes."`
	Pinned      bool        `json:"pinned,omitempty" jsonschema_description:"Leave it as it is in a resync."`
	Scope       []Pattern   `json:"scope,omitempty" jsonschema_description:"Folders, files, globs or path:Symbol. In the structure it owns the files, apart from those named by a symbol."`
	Shares      []Pattern   `json:"shares,omitempty" jsonschema_description:"What it also relies on, and another node owns."`
	Entry       []Pattern   `json:"entry,omitempty" jsonschema_description:"Where to start reading: files or path:Symbol."`
	Roles       Roles       `json:"roles,omitzero" jsonschema_description:"The roles of its files, where the index's own are not right."`
	Tags        []string    `json:"tags,omitempty"`
	Stack       []string    `json:"stack,omitempty" jsonschema_description:"Languages, frameworks and services."`
	Attachments []string    `json:"attachments,omitempty" jsonschema_description:"Paths in the checkout, or URLs."`
	Color       Color       `json:"color,omitempty"`
	Shape       string      `json:"shape,omitempty" jsonschema:"enum=rounded,enum=rectangle,enum=capsule,enum=document,enum=database,enum=note,enum=ellipse,enum=diamond,enum=hexagon,enum=parallelogram,enum=cloud,enum=actor"`
	Edges       []Edge      `json:"edges,omitempty" jsonschema_description:"The edges that leave it."`
	Criteria    []Criterion `json:"criteria,omitempty" jsonschema_description:"What must hold for it to be accepted."`
}

// Roles sorts a node's files.
type Roles struct {
	Core    []Pattern `json:"core,omitempty"`
	Support []Pattern `json:"support,omitempty"`
	Test    []Pattern `json:"test,omitempty"`
	Config  []Pattern `json:"config,omitempty"`
	Other   Other     `json:"-"`
}

// The kinds of edge.
const (
	// Code edges are confirmed by imports. An edge with no kind is one.
	Code = "code"
	// Runtime edges are confirmed by requests to routes and messages on channels.
	Runtime = "runtime"
	// Concept edges rest on their evidence, and are inferred if they have none.
	Concept = "concept"
)

// Edge is an intended relation. A node has at most one of each kind to another.
type Edge struct {
	To         Ref       `json:"to" jsonschema:"required"`
	Label      string    `json:"label,omitempty" jsonschema_description:"A verb, such as reads."`
	Kind       string    `json:"kind,omitempty" jsonschema:"enum=code,enum=runtime,enum=concept" jsonschema_description:"What confirms it: imports (the default), requests and messages, or its evidence."`
	Evidence   []Pattern `json:"evidence,omitempty" jsonschema_description:"Files, path:line or path:Symbol."`
	Confidence float64   `json:"confidence,omitempty" jsonschema:"minimum=0,maximum=1" jsonschema_description:"From 0 to 1, for an edge that is inferred."`
	Other      Other     `json:"-"`
}

// Criterion is one condition of acceptance.
type Criterion struct {
	Text  string `json:"text" jsonschema:"required"`
	Check string `json:"check,omitempty" jsonschema_description:"A command that succeeds when it holds. It never runs by itself."`
	Other Other  `json:"-"`
}

// Note is a remark, a question or an answer on a node. A reply is a note of its own, so that branches merge.
type Note struct {
	Header   `json:"-"`
	Node     Ref    `json:"node" jsonschema:"required"`
	Kind     string `json:"kind,omitempty" jsonschema:"enum=remark,enum=question,enum=answer" jsonschema_description:"Default: remark."`
	ReplyTo  Ref    `json:"replyTo,omitempty"`
	Author   string `json:"author,omitempty"`
	Created  string `json:"created,omitempty" jsonschema_description:"A date or a time, as in RFC 3339."`
	Priority string `json:"priority,omitempty" jsonschema:"enum=low,enum=normal,enum=high"`
	Pinned   bool   `json:"pinned,omitempty"`
	Resolved bool   `json:"resolved,omitempty"`
}

// Folder implements Record.
func (*Flow) Folder() string { return "flows" }

// Folder implements Record.
func (*Node) Folder() string { return "nodes" }

// Folder implements Record.
func (*Note) Folder() string { return "notes" }
