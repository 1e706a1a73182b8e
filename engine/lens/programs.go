package lens

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/slash"
)

// program is something that runs as a process or in a browser: a project with an
// entry point or, in a language that links each by itself, one of a project's entry points.
type program struct {
	name string
	// project is nil for code without a manifest.
	project *inventory.Project
	// dir is the project's folder, or the entry point's if it is linked by itself.
	dir     string
	alone   bool
	entries []Evidence
	// files, frameworks and needs are set by fill.
	files      []index.ID
	frameworks []string
	needs      []*need
}

// launchers start a project's code without an entry point of its own.
var launchers = []string{"next", "nuxt", "@sveltejs/kit", "astro", "@remix-run/react", "expo", "react-scripts", "@vue/cli-service", "laravel/framework", "symfony/framework-bundle"}

// outline finds the programs, from entry points, manifests, containers' commands and servers' main files alone. It leaves out tools and examples.
func outline(s *index.Snapshot) (programs []*program) {
	add := func(name string, at Evidence) {
		id, _ := s.ID(at.Path)
		file := s.Files[id]
		p := &program{project: projectOf(s, file), name: name, dir: path.Dir(at.Path)}
		if p.alone = p.project == nil || file.Language == "Go"; !p.alone {
			p.name, p.dir = nameOf(p.project), p.project.Dir
		}
		if file.Role == index.Test || file.Role == index.Source && graph.Derived(s).Owner(id).Peripheral || file.Role != index.Source && isPeripheral(s, p.dir) {
			return
		}
		if i := slices.IndexFunc(programs, func(other *program) bool { return other.dir == p.dir && other.project == p.project }); i >= 0 {
			p = programs[i]
		} else {
			programs = append(programs, p)
		}
		p.entries = append(p.entries, at)
	}
	for _, e := range inventory.EntryPoints(s) {
		if e.Kind == inventory.Program || e.Kind == inventory.Application {
			add(e.Name, Evidence{e.Path, e.Line, "entry point"})
		}
	}
	for _, p := range inventory.Projects(s) {
		for _, r := range p.Requirements(s) {
			if slices.Contains(launchers, r.Name) && len(p.Members) == 0 {
				add(r.Name, Evidence{r.Path, r.Line, "started by " + r.Name})
			}
		}
	}
	for _, c := range containers(s) {
		for word := range strings.FieldsSeq(c.Command) {
			if c.Dockerfile == "" {
				break
			}
			file := s.File(path.Join(contextOf(s, c), word))
			if file != nil && file.Parsed() && isProduct(file) && !slices.ContainsFunc(programs, func(p *program) bool {
				return p.project == projectOf(s, file) && (p.project != nil || p.dir == path.Dir(file.Path))
			}) {
				add(c.Name, Evidence{file.Path, 1, "started by the container " + c.Name})
			}
		}
	}
	for id, file := range s.Files {
		if line, framework := startsServer(s, index.ID(id)); line > 0 && !slices.ContainsFunc(programs, func(p *program) bool { return p.project == projectOf(s, file) }) {
			add(path.Base(path.Dir(file.Path)), Evidence{file.Path, line, "starts a server with " + framework})
		}
	}
	return programs
}

// npmServers are started by a plain script, which a build tool may name in place of the manifest.
var npmServers = []string{"express", "fastify", "koa", "hono", "@hapi/hapi", "@nestjs/core"}

// startsServer returns the line at which a file named main, server or app loads one of npmServers, or 0.
func startsServer(s *index.Snapshot, id index.ID) (line int32, framework string) {
	file := s.Files[id]
	if name := slash.Stem(file.Path); name != "main" && name != "server" && name != "app" || manifest.Governing(file.Language) != manifest.NPM || !isProduct(file) {
		return 0, ""
	}
	for imp := range s.Imports(id) {
		if slices.Contains(npmServers, imp.Spec) && imp.Flags&lang.TypeOnly == 0 {
			return imp.Line, imp.Spec
		}
	}
	return 0, ""
}

// isPeripheral reports whether a folder is one of those around the product, such as its docs or examples.
func isPeripheral(s *index.Snapshot, dir string) bool {
	n := graph.Derived(s).At(s, dir)
	return n != nil && n.Peripheral
}

func hasPrograms(s *index.Snapshot) bool { return outline(s) != nil }

var programsOf = index.PerSnapshot(func(s *index.Snapshot) []*program {
	programs := outline(s)
	for _, p := range programs {
		p.fill(s)
	}
	return programs
})

// fill gives a program its own files and all that they import, and what those show that it needs.
func (p *program) fill(s *index.Snapshot) {
	var queue []index.ID
	for id, f := range s.Under(p.dir) {
		switch {
		case !isProduct(f):
		case p.alone && (path.Dir(f.Path) == p.dir || f.Language != "Go" && p.project == nil),
			!p.alone && projectOf(s, f) == p.project && !graph.Derived(s).Owner(id).Peripheral:
			queue = append(queue, id)
		}
	}
	seen, loaded := map[index.ID]bool{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !seen[id] && isProduct(s.Files[id]) {
			seen[id], p.files = true, append(p.files, id)
			for _, edge := range s.Edges(id) {
				if !loaded[edge.To] {
					loaded[edge.To], queue = true, append(queue, s.Targets(edge.To)...)
				}
			}
		}
	}
	slices.Sort(p.files)
	p.findNeeds(s)
}

// The kinds of program.
const (
	frontEnd   = "front-end"
	service    = "service"
	executable = "program"
)

var (
	screens = []string{"Angular", "Astro", "Electron", "Expo", "Flutter", "Jetpack Compose", "Next.js", "Nuxt", "React", "React Native", "Remix", "Solid", "Svelte", "SvelteKit", "Tauri", "Vue"}
	// servers are those whose routes the wiring does not read.
	servers = []string{"Actix Web", "ASP.NET Core", "Axum", "Ktor", "Laravel", "Micronaut", "Quarkus", "Rails", "Rocket", "Sinatra", "Symfony"}
)

func (p *program) uses(frameworks []string) bool {
	return slices.ContainsFunc(p.frameworks, func(name string) bool { return slices.Contains(frameworks, name) })
}
