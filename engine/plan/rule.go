package plan

import "cmp"

// The kinds of rule.
const (
	Guidance = "guidance"
	Decision = "decision"
	Policy   = "policy"
)

// Rule is guidance, a decision or a policy. Its Title states it, and its Text gives the reason.
type Rule struct {
	Header       `json:"-"`
	Kind         string   `json:"kind,omitempty" jsonschema:"enum=guidance,enum=decision,enum=policy" jsonschema_description:"Default: policy if it has a check, and otherwise guidance."`
	Status       string   `json:"status,omitempty" jsonschema:"enum=active,enum=disabled,enum=superseded" jsonschema_description:"Default: active."`
	SupersededBy Ref      `json:"supersededBy,omitempty"`
	Nodes        []Ref    `json:"nodes,omitempty" jsonschema_description:"The nodes that it is attached to. With neither nodes nor flow, it is the project's."`
	Flow         Ref      `json:"flow,omitempty"`
	Alternatives []string `json:"alternatives,omitempty" jsonschema_description:"For a decision: what else was weighed."`
	Consequences []string `json:"consequences,omitempty"`

	Check       string    `json:"check,omitempty" jsonschema:"enum=forbidden-dependency,enum=allowed-dependency,enum=required-dependency,enum=layers,enum=no-cycles,enum=forbidden-import,enum=only-declared-edges,enum=file-naming,enum=file-location,enum=required-companion,enum=required-metadata,enum=required-relation,enum=forbidden-relation,enum=no-orphans"`
	From        []Pattern `json:"from,omitempty" jsonschema_description:"What is judged: globs, node:NAME, kind:KIND or tag:TAG. Default: what the rule is attached to."`
	Except      []Pattern `json:"except,omitempty" jsonschema_description:"What is taken out of from."`
	To          []Pattern `json:"to,omitempty" jsonschema_description:"The other end: globs, node:NAME, kind:KIND or tag:TAG."`
	Allow       []Pattern `json:"allow,omitempty" jsonschema_description:"For forbidden-dependency: what may be imported all the same."`
	Transitive  bool      `json:"transitive,omitempty" jsonschema_description:"For forbidden-dependency: also through other files."`
	Layers      []Layer   `json:"layers,omitempty" jsonschema_description:"From the top down. Each may import itself and those below."`
	Per         string    `json:"per,omitempty" jsonschema:"enum=file,enum=folder,enum=entry" jsonschema_description:"What counts as one: a file (the default; in Go its package), a folder, or an entry of from."`
	Imports     []string  `json:"imports,omitempty" jsonschema_description:"For forbidden-import: modules or packages, with * for any text."`
	Names       []string  `json:"names,omitempty" jsonschema_description:"For file-naming: globs, or kebab-case, snake_case, camelCase or PascalCase."`
	Companions  []string  `json:"companions,omitempty" jsonschema_description:"Paths from the file's folder, or with / from the root, of which one must exist. They may have {name}, {ext}, {dir} and wildcards."`
	Fields      []string  `json:"fields,omitempty" jsonschema:"enum=title,enum=doc,enum=kind,enum=scope,enum=entry,enum=tags,enum=stack,enum=attachments,enum=edges,enum=criteria" jsonschema_description:"For required-metadata."`
	Label       string    `json:"label,omitempty" jsonschema_description:"For a relation: only edges with this label."`
	Exempt      []string  `json:"exempt,omitempty" jsonschema:"enum=tests,enum=type-only,enum=dynamic"`
	Severity    string    `json:"severity,omitempty" jsonschema:"enum=info,enum=warning,enum=error" jsonschema_description:"Default: error."`
	Enforcement string    `json:"enforcement,omitempty" jsonschema:"enum=advisory,enum=enforced" jsonschema_description:"Default: enforced."`
}

// Layer is one level of a policy of layers.
type Layer struct {
	Paths []Pattern `json:"paths" jsonschema:"required" jsonschema_description:"Globs, node:NAME, kind:KIND or tag:TAG."`
	Name  string    `json:"name,omitempty"`
	Other Other     `json:"-"`
}

// The severities of a policy.
const (
	Info    = "info"
	Warning = "warning"
	Error   = "error"
)

// EffectiveSeverity returns the policy's severity, with the default filled in.
func (r *Rule) EffectiveSeverity() string { return cmp.Or(r.Severity, Error) }

// Enforced reports whether the policy's new errors make a check fail.
func (r *Rule) Enforced() bool { return r.Enforcement != "advisory" }

// Folder implements Record.
func (*Rule) Folder() string { return "rules" }

// Active reports whether the rule is in force.
func (r *Rule) Active() bool { return r.Status == "" || r.Status == "active" }

// EffectiveKind returns the rule's kind, with the default filled in.
func (r *Rule) EffectiveKind() string {
	switch {
	case r.Kind != "":
		return r.Kind
	case r.Check != "":
		return Policy
	}
	return Guidance
}
