package guide

import (
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lang/markdown"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rule"
)

// The most entries of a list. Agents read their section in every session, so its lists are short.
const (
	maxAgentModules = 30
	maxAgentRules   = 15
	maxLines        = 4
	maxPaths        = 4
	maxEntries      = 20
)

// composer writes the three sections.
type composer struct {
	*layout
	// onboardingPath and modulesPath are where those documents are.
	onboardingPath, modulesPath string
}

func (c *composer) prose(text string) string { return prose(c.s.Gate, text) }

func (c *composer) agents() string {
	var p page
	p.paragraph("## This repository")
	p.paragraph(notice)
	p.list("### Commands", c.commands())
	var modules []string
	for _, m := range c.root.Parts {
		about := c.prose(m.Purpose)
		if about == "" && m.isLoose() {
			about = "the files directly in this folder"
		}
		modules = append(modules, item(c.label(m), about))
	}
	p.list("### Layout", atMost(modules, maxAgentModules, "- The rest is in "+code(c.modulesPath)+"."))
	c.writeRules(&p, "### Rules", atMost(c.rules(false), maxAgentRules, "- The rest is in "+code(c.onboardingPath)+"."))
	p.paragraph("%s says where the code starts and how to run it, and %s what each module holds and imports.", code(c.onboardingPath), code(c.modulesPath))
	return p.String()
}

func (c *composer) onboarding() string {
	var p page
	p.paragraph("# Onboarding")
	p.paragraph(notice)
	if about := c.prose(c.purpose(graph.Of(c.s).Root)); about != "" {
		p.paragraph("> %s", about)
	}
	p.paragraph("Paths and commands are from the repository's root. %s is the map of its modules.", code(c.modulesPath))
	p.list("## Read first", c.readings())
	p.list("## Built with", c.technologies())
	p.list("## Commands", c.commands())
	p.list("## Running it", atMost(c.servers(), maxEntries, "- There are more."))
	p.list("## Where the code starts", atMost(c.entries(), maxEntries, "- `corbel inspect inventory:entries` lists the rest."))
	p.list("## Other views", c.flows())
	c.writeRules(&p, "## Rules", c.rules(true))
	return p.String()
}

func (c *composer) moduleMap() string {
	var p page
	p.paragraph("# Module map")
	p.paragraph(notice)
	legend := "Imports of types count, and those by tests do not."
	if slices.ContainsFunc(c.root.Parts, (*Module).isLoose) {
		legend += " A path that ends in `*` stands for the files directly in a folder."
	}
	p.paragraph("%s", legend)
	imports := c.imports()
	for _, m := range c.root.Parts {
		p.paragraph("## %s", c.label(m))
		if about := c.prose(m.Purpose); about != "" {
			p.paragraph("> %s", about)
		}
		if m.Record != nil {
			if entry := shownPaths(c.s, m.Record.Entry); entry != nil {
				p.paragraph("Start at %s.", codes(entry))
			}
		}
		var names []string
		for _, other := range imports[m] {
			names = append(names, c.name(other))
		}
		if names != nil {
			p.paragraph("Imports %s.", strings.Join(names, ", "))
		}
		lead := "Has"
		if parts := c.parts(m, 0); parts != nil {
			p.paragraph("%s", strings.Join(parts, "\n"))
			lead = "Also has"
		}
		if folders := c.plainParts(m); folders != nil {
			p.paragraph("%s %s.", lead, codes(folders))
		}
	}
	return p.String()
}

// parts lists what lies under a module and has a purpose or a record. Below the first level, that is only declared nodes.
func (c *composer) parts(m *Module, depth int) (lines []string) {
	for _, part := range m.Parts {
		if about := c.prose(part.Purpose); depth == 0 && (about != "" || !part.isFolder()) || part.Record != nil && about != "" {
			lines = append(lines, strings.Repeat("  ", depth)+item(c.label(part), about))
			lines = append(lines, c.parts(part, depth+1)...)
		}
	}
	return lines
}

// plainParts names the folders under a module that parts leaves out, from the module's own folder.
func (c *composer) plainParts(m *Module) (folders []string) {
	for _, part := range m.Parts {
		if c.prose(part.Purpose) != "" || !part.isFolder() {
			continue
		}
		if len(m.Paths) == 1 {
			folders = append(folders, strings.TrimPrefix(part.Name(), m.Paths[0]))
		} else {
			folders = append(folders, part.Name())
		}
	}
	return folders
}

func (c *composer) name(m *Module) string {
	if m.isFolder() {
		return code(m.Name())
	}
	return "**" + c.title(m.Record.Head()) + "**"
}

func (c *composer) title(h *plan.Header) string {
	if title := c.prose(h.Name()); title != "" {
		return title
	}
	return code(h.ID)
}

// label is a module's name with its paths.
func (c *composer) label(m *Module) string {
	label := c.name(m)
	if len(m.Paths) > 0 && !m.isFolder() {
		label += " (" + codes(atMost(m.Paths, maxPaths, "…")) + ")"
	}
	if m.Record != nil && m.Record.Stage == plan.PlanApproved {
		label += ", planned"
	}
	return label
}

func (c *composer) commands() (items []string) {
	commands := Commands(c.s)
	for _, purpose := range purposes {
		about := commands[purpose].String()
		if about == "" {
			continue
		}
		if strings.Contains(about, "{files}") {
			about += ", with test files in place of `{files}`"
		}
		items = append(items, item(strings.ToUpper(string(purpose[:1]))+string(purpose[1:]), about))
	}
	return items
}

// rules lists those in force, the enforced ones first, each with the first paragraph of its reason.
func (c *composer) rules(withReasons bool) []string {
	var enforced, others []string
	for _, r := range plan.Of(c.s).Rules.Sound {
		if !r.Active() {
			continue
		}
		about := []string{code(r.ID)}
		if r.EffectiveKind() == plan.Decision {
			about = append(about, "a decision")
		}
		if rule.Blocks(r) {
			about = append(about, "enforced")
		}
		for _, id := range r.Nodes {
			if n := graph.Of(c.s).Node(string(id)); n != nil && c.owners[n] != nil {
				about = append(about, "for "+c.name(c.owners[n]))
			}
		}
		reason := ""
		if withReasons {
			reason = c.prose(firstParagraph(r.Text))
		}
		if line := item(c.title(r.Head())+" ("+strings.Join(about, ", ")+")", reason); rule.Blocks(r) {
			enforced = append(enforced, line)
		} else {
			others = append(others, line)
		}
	}
	return append(enforced, others...)
}

func (c *composer) writeRules(p *page, heading string, rules []string) {
	lead := "Each is a file in `.corbel/rules/`."
	if slices.ContainsFunc(plan.Of(c.s).Rules.Sound, rule.Blocks) {
		lead += " `corbel check` fails on code that breaks an enforced one."
	}
	p.list(heading+"\n\n"+lead, rules)
}

// firstParagraph drops links and emphasis, and keeps the code spans of a paragraph that has neither.
func firstParagraph(text string) string {
	text, _, _ = strings.Cut(text, "\n\n")
	if strings.Contains(text, "](") || strings.Contains(text, "**") {
		if document, data, err := markdown.Parse(text); err == nil {
			return markdown.Text(document, data, true)
		}
	}
	return text
}

// readings lists the documents that were written for newcomers.
func (c *composer) readings() (items []string) {
	const deepest = 2
	for _, stem := range []string{"readme", "contributing", "development", "hacking", "architecture", "project-layout"} {
		for _, f := range c.s.Files {
			name, _, _ := strings.Cut(strings.ToLower(path.Base(f.Path)), ".")
			top, _, nested := strings.Cut(f.Path, "/")
			if name == stem && f.Role == index.Doc && strings.Count(path.Base(f.Path), ".") < 2 && f.Path != c.onboardingPath && f.Path != c.modulesPath &&
				(!nested || stem != "readme" && strings.Count(f.Path, "/") <= deepest && slices.Contains([]string{".github", "doc", "docs"}, top)) {
				items = append(items, item(code(f.Path), ""))
			}
		}
	}
	return atMost(items, maxEntries, "- There are more.")
}

// technologies goes by what the product's own manifests ask for.
func (c *composer) technologies() (items []string) {
	names := map[string][]string{}
	for _, project := range inventory.Projects(c.s) {
		for _, needed := range project.Requirements(c.s) {
			if name, kind := inventory.Shown(needed.Name); !needed.Dev && !isAside(c.s, project.Dir) {
				names[kind] = lists.AppendNew(names[kind], name)
			}
		}
	}
	for _, line := range []struct {
		label string
		names []string
	}{
		{"Frameworks", names[inventory.Framework]},
		{"Data", slices.Concat(names[inventory.Store], names[inventory.Mapper])},
		{"Outside services", names[inventory.Outside]},
	} {
		if slices.Sort(line.names); len(line.names) > 0 {
			items = append(items, item(line.label, phrase.List(line.names)))
		}
	}
	return items
}

// servers lists the run targets of the settings, or else those that the files suggest.
func (c *composer) servers() (items []string) {
	add := func(name, dir, start string) {
		if start, _ = c.s.Gate.Screen(start); start != "" {
			items = append(items, item(c.prose(name), code(inventory.Command{Dir: path.Clean(dir), Line: start}.String())))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.s.Settings.Services)) {
		add(name, c.s.Settings.Services[name].Dir, c.s.Settings.Services[name].Start)
	}
	if items != nil {
		return items
	}
	for _, server := range inventory.Servers(c.s) {
		if !isAside(c.s, server.Dir) {
			add(server.Name, server.Dir, server.Start)
		}
	}
	return items
}

func (c *composer) entries() (items []string) {
	for _, e := range inventory.EntryPoints(c.s) {
		if e.Kind != inventory.Script && c.s.File(e.Path) != nil && c.s.File(e.Path).Parsed() && !isAside(c.s, e.Path) {
			items = append(items, item(code(e.Path), "the "+string(e.Kind)+" "+code(e.Name)))
		}
	}
	return items
}

func (c *composer) flows() (items []string) {
	for _, f := range plan.Of(c.s).Flows.Sound {
		if f.ID != plan.Structure {
			items = append(items, item(c.title(f.Head())+" ("+code(f.Path)+")", c.prose(firstParagraph(f.Text))))
		}
	}
	return items
}
