package importer

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/bundle"
	"corbel/engine/plan"
)

type archiRule struct {
	ID, Title, Body, Kind, Status, Severity, Enforcement, SupersededBy string
	Decision                                                           struct {
		Context      string
		Alternatives []struct{ Option, Reason string }
		Consequences []string
	}
	Constraint archiConstraint
}

type archiConstraint struct {
	Kind, Scope, Field, Mode, Direction, FileNameStyle, RequiredSuffix       string
	FromPathGlobs, ToPathGlobs, AllowedPathGlobs, PathGlobs, SourcePathGlobs []string
	ImportGlobs, ImportedNames, TargetNodeTypes                              []string
	IncludeRuntime                                                           bool
}

func (a *archiReader) rules(rules []archiRule) {
	ids, used := map[string]string{}, namer{}
	for _, from := range rules {
		ids[from.ID] = used.unique(archiID(from.ID, "rule"), nil)
	}
	for _, from := range rules {
		r := bundle.Rule{ID: ids[from.ID], Title: short(from.Title), Text: strings.TrimSpace(from.Body + "\n\n" + from.Decision.Context)}
		r.Kind, r.Status, r.SupersededBy, r.Nodes = from.Kind, from.Status, plan.Ref(ids[from.SupersededBy]), a.attached[from.ID]
		r.Consequences = trimmed(from.Decision.Consequences)
		for _, other := range from.Decision.Alternatives {
			r.Alternatives = append(r.Alternatives, strings.TrimSpace(other.Option)+": "+strings.TrimSpace(other.Reason))
		}
		if r.Status == "superseded" && r.SupersededBy == "" {
			r.Status = "disabled"
		}
		if checked := r.Rule; a.constrain(&checked, from.Constraint) {
			r.Rule = checked
			r.Kind, r.Severity, r.Enforcement = plan.Policy, cmp.Or(from.Severity, plan.Warning), cmp.Or(from.Enforcement, "advisory")
			if from.Constraint.IncludeRuntime {
				a.report.add(lost+"includeRuntime, as policies judge imports alone", r.ID)
			}
		} else if from.Constraint.Kind != "" || r.Kind == plan.Policy {
			r.Kind = plan.Guidance
			a.report.add("Kept as guidance: a policy for which no check here does the same", r.ID)
		}
		a.out.Rules = append(a.out.Rules, r)
	}
}

// constrain gives a rule the check that does what a constraint does, and reports whether there is one.
func (a *archiReader) constrain(r *plan.Rule, c archiConstraint) bool {
	r.Check, r.From = c.Kind, a.patterns(slices.Concat(c.FromPathGlobs, c.PathGlobs, c.SourcePathGlobs)...)
	r.To = a.patterns(slices.Concat(c.ToPathGlobs, c.AllowedPathGlobs)...)
	judgesItsNodes := cmp.Or(c.Scope, "attached") == "attached" && r.Nodes != nil
	if c.Scope == "project" {
		r.Nodes = nil
	}
	switch c.Kind {
	case "forbidden-dependency", "required-dependency", "allowed-dependency", "no-cycles":
		return r.From != nil
	case "forbidden-import":
		for _, glob := range trimmed(c.ImportGlobs) {
			r.Imports = append(r.Imports, strings.ReplaceAll(glob, "**", "*"))
		}
		return r.From != nil && len(c.ImportedNames) == 0
	case "file-convention":
		r.Check, r.Names = "file-naming", trimmed([]string{c.FileNameStyle})
		if c.RequiredSuffix != "" {
			r.Names = append(r.Names, "*"+c.RequiredSuffix)
		}
		if r.To != nil {
			r.Check = "file-location"
		}
		return r.From != nil && len(r.Names)+min(len(r.To), 1) == 1 // a rule here has one demand
	case "required-node-metadata":
		fields := map[string]string{"description": "doc", "tech-stack": "stack", "acceptance-criteria": "criteria", "implementation-scope": "scope"}
		if field, known := fields[c.Field]; known {
			r.Check, r.Fields = "required-metadata", []string{field}
			return judgesItsNodes || c.Scope == "project"
		}
	case "node-relationship":
		r.Check = cmp.Or(c.Mode, "required") + "-relation"
		for _, kind := range trimmed(c.TargetNodeTypes) {
			r.To = append(r.To, plan.Pattern("kind:"+kind))
		}
		return c.Direction == "outgoing" && r.To != nil && (judgesItsNodes || c.Scope == "project")
	case "no-orphan-nodes":
		r.Check = "no-orphans"
		return judgesItsNodes || c.Scope == "project"
	}
	return false
}
