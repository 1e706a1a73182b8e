package tools

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/inventory"
	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// inventoryAnswer has every list for the overview, and one for a topic.
type inventoryAnswer struct {
	Kind         string                            `json:"kind"`
	Frameworks   *lists.Part[inventory.Technology] `json:"frameworks,omitempty"`
	Stores       *lists.Part[inventory.Technology] `json:"stores,omitempty"`
	Projects     *lists.Part[inventory.Project]    `json:"projects,omitempty"`
	Entries      *lists.Part[inventory.EntryPoint] `json:"entries,omitempty"`
	Commands     *lists.Part[inventory.Command]    `json:"commands,omitempty"`
	Services     *lists.Part[inventory.Service]    `json:"services,omitempty"`
	Routes       *lists.Part[route]                `json:"routes,omitempty"`
	Channels     *lists.Part[channel]              `json:"channels,omitempty"`
	Dependencies *lists.Part[inventory.Dependency] `json:"dependencies,omitempty"`
	// Problems are the files that were read only in part, and Partial says that routes may be missing.
	Problems lists.Part[lang.Problem] `json:"problems"`
	Partial  bool                     `json:"partial"`
}

const (
	overview = "all"
	// topicRows is how many entries a topic shows for each of limit, as its one list is the whole answer.
	topicRows = 5
)

func (c *call) inventory(topic string, limit int) *inventoryAnswer {
	a, rows := &inventoryAnswer{Kind: topic}, limit*topicRows
	if topic == overview {
		rows = (limit + 1) / 2
	}
	wants := func(name string) bool { return topic == name || topic == overview }
	if wants("frameworks") || wants("stores") {
		frameworks, stores := inventory.Technologies(c.Snapshot)
		if wants("frameworks") {
			a.Frameworks = new(lists.PartOf(frameworks, limit*topicRows))
		}
		if wants("stores") {
			a.Stores = new(lists.PartOf(stores, limit*topicRows))
		}
	}
	if wants("projects") {
		a.Projects = new(lists.PartOf(inventory.Projects(c.Snapshot), rows))
	}
	if wants("entries") {
		a.Entries = new(lists.PartOf(inventory.EntryPoints(c.Snapshot), rows))
	}
	if wants("commands") {
		a.Commands = new(lists.PartOf(inventory.Commands(c.Snapshot), max(rows, limit)))
	}
	if wants("services") {
		a.Services = new(lists.PartOf(inventory.Services(c.Snapshot), rows))
		for i, service := range a.Services.Items {
			a.Services.Items[i].Command = phrase.Cut(c.screen(service.Command), 120)
		}
	}
	if wants("routes") {
		a.Routes, a.Partial = c.routes(rows, topic != overview)
	}
	if wants("channels") {
		a.Channels = c.channels(rows)
	}
	if wants("dependencies") {
		a.Dependencies = new(lists.PartOf(inventory.Dependencies(c.Snapshot), rows))
	}
	a.Problems = lists.PartOf(inventory.Problems(c.Snapshot), rows)
	return a
}

func (a *inventoryAnswer) write(p *page) {
	a.writeTechnologies(p, "Frameworks", "frameworks", a.Frameworks)
	a.writeTechnologies(p, "Data stores and their libraries", "stores", a.Stores)
	writeTopic(a, p, "Projects", "projects", a.Projects, projectLine)
	writeTopic(a, p, "Entry points", "entries", a.Entries, func(e inventory.EntryPoint) string {
		return fmt.Sprintf("%s %s: %s", e.Kind, e.Name, e.Place)
	})
	writeTopic(a, p, "Commands, inferred and not run", "commands", a.Commands, func(c inventory.Command) string {
		if a.Kind == overview {
			return fmt.Sprintf("%s: %s", c.Purpose, c)
		}
		return fmt.Sprintf("%s: %s  # %s", c.Purpose, c, c.Evidence)
	})
	writeTopic(a, p, "Services", "services", a.Services, serviceLine)
	a.writeRoutes(p)
	writeTopic(a, p, "IPC channels", "channels", a.Channels, channel.String)
	writeTopic(a, p, "Outside dependencies", "dependencies", a.Dependencies, dependencyLine)
	if p.Len() == 0 {
		p.line("Found no %s.", topics[a.Kind])
	}
	writePart(p, "Not read in full:", a.Problems, raiseLimit, func(p *page, problem lang.Problem) { p.line("  %s: %s", problem.Path, problem.Reason) })
}

// topics says what each looks for.
var topics = map[string]string{
	overview:       "manifest, entry point, Compose file, Dockerfile, route or channel",
	"frameworks":   "known framework among the dependencies",
	"stores":       "known data store among the dependencies and container images",
	"projects":     "manifest, such as package.json, go.mod or pyproject.toml",
	"entries":      "main function, and no program or library that a manifest declares",
	"commands":     "manifest or Makefile with a command that ends by itself",
	"services":     "Compose file or Dockerfile",
	"routes":       "route of a known framework for Go, JavaScript, Python, Java or Kotlin outside tests",
	"channels":     "named channel of Electron or Tauri",
	"dependencies": "manifest that asks for an outside package",
}

// more says how to get the rest of a list.
func (a *inventoryAnswer) more(topic string) string {
	if a.Kind == overview {
		return "inspect " + topicPrefix + topic + " for more"
	}
	return raiseLimit
}

func writeTopic[T any](a *inventoryAnswer, p *page, title, topic string, list *lists.Part[T], line func(T) string) {
	if list != nil {
		writeCounted(p, title, *list, a.more(topic), func(p *page, item T) { p.line("  %s", strings.ReplaceAll(line(item), "\n", " ")) })
	}
}

func (a *inventoryAnswer) writeTechnologies(p *page, title, topic string, list *lists.Part[inventory.Technology]) {
	if a.Kind != overview {
		writeTopic(a, p, title, topic, list, func(t inventory.Technology) string { return fmt.Sprintf("%s: %s, at %s", t.Name, t.Through, t.Place) })
		return
	}
	var names []string
	for _, t := range list.Items {
		names = append(names, t.Name)
	}
	if names != nil {
		p.line("%s: %s", title, strings.Join(names, ", "))
	}
}

// sentence joins the clauses that are not empty, and do not end in a space for want of their last word.
func sentence(clauses ...string) string {
	return strings.Join(slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" || strings.HasSuffix(clause, " ") }), ", ")
}

func projectLine(p inventory.Project) string {
	members := ""
	if p.Members != nil {
		members = phrase.Count(len(p.Members), "member")
	}
	workspace := p.Workspace
	if workspace == "." {
		workspace = "the root"
	}
	return p.Manifests[0] + ": " + sentence(strings.TrimSpace(string(p.Ecosystem)+" "+p.Name), "a workspace of "+members, "in the workspace at "+workspace)
}

func serviceLine(s inventory.Service) string {
	built, image := "", "image "
	if s.Dockerfile != "" {
		if image = "from "; s.Dockerfile != s.Path {
			built = s.Dockerfile
		}
	}
	name, _, _ := strings.Cut(s.Image, "@sha256:")
	return fmt.Sprintf("%s (%s): %s", s.Name, s.Place,
		sentence("built by "+built, image+name, "ports "+strings.Join(s.Ports, " "), "needs "+strings.Join(s.Needs, " "), "runs "+s.Command))
}

func dependencyLine(d inventory.Dependency) string {
	dev, files := "", ""
	if d.Dev {
		dev = "for development"
	}
	if d.Importers > 0 {
		files = phrase.Count(d.Importers, "file")
	}
	return sentence(strings.TrimSpace(d.Name+" "+strings.Join(d.Versions, " | "))+" ("+d.String()+")", dev, "imported by "+files)
}
