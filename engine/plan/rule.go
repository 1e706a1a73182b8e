package plan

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

	Check       string    `json:"check,omitempty"`
	From        []Pattern `json:"from,omitempty" jsonschema_description:"Globs or node:NAME."`
	To          []Pattern `json:"to,omitempty" jsonschema_description:"Globs or node:NAME."`
	Severity    string    `json:"severity,omitempty" jsonschema:"enum=info,enum=warning,enum=error"`
	Enforcement string    `json:"enforcement,omitempty" jsonschema:"enum=advisory,enum=enforced"`
}

// Folder implements Record.
func (*Rule) Folder() string { return "rules" }

// Active reports whether the rule is in force.
func (r *Rule) Active() bool { return r.Status == "" || r.Status == "active" }

// Sort returns the rule's kind, with the default filled in.
func (r *Rule) Sort() string {
	switch {
	case r.Kind != "":
		return r.Kind
	case r.Check != "":
		return Policy
	}
	return Guidance
}
