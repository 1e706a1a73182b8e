package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/slash"
)

// Server is a way to run a program that stays up, as the repository's files suggest it.
type Server struct {
	// Name need not differ from those of the others.
	Name string
	// Dir is the folder for Install, Start and Stop, which are lines of shell.
	Dir, Start, Stop string
	// Install is set with Installed, a folder from the checkout's root that it makes.
	Install, Installed string
	Evidence           Place
}

var procfiles = pathsWhere(func(file string) bool { return path.Base(file) == "Procfile" || path.Base(file) == "Procfile.dev" })

// Servers returns them with those nearest the root first.
func Servers(s *index.Snapshot) (found []Server) {
	t := tree{s}
	for _, p := range Projects(s) {
		found = append(found, t.projectServer(p)...)
	}
	for _, e := range EntryPoints(s) {
		found = append(found, t.entryServer(e)...)
	}
	for _, file := range procfiles(s) {
		found = append(found, t.procfileServers(file)...)
	}
	for _, c := range Services(s) {
		if slices.Contains([]string{"compose", "docker-compose"}, slash.Stem(c.Path)) { // Compose finds these by itself
			found = append(found, Server{Name: "compose", Dir: path.Dir(c.Path), Start: "docker compose up", Stop: "docker compose stop", Evidence: Place{c.Path, 1}})
		}
	}
	seen := map[[2]string]bool{}
	found = slices.DeleteFunc(found, func(server Server) bool {
		again := seen[[2]string{server.Dir, server.Start}]
		seen[[2]string{server.Dir, server.Start}] = true
		return again
	})
	depth := func(server Server) int { return strings.Count(strings.TrimPrefix(server.Dir+"/", "./"), "/") }
	slices.SortStableFunc(found, func(a, b Server) int { return depth(a) - depth(b) })
	return found
}

func newServer(name, dir string, evidence Place, argv ...string) []Server {
	if name = cmp.Or(name, dir); name == "." {
		name = "app"
	}
	return []Server{{Name: path.Base(name), Dir: dir, Start: shell.Step{Argv: argv}.String(), Evidence: evidence}}
}

func (t tree) projectServer(p Project) []Server {
	file := p.Manifests[0]
	m := t.manifest(path.Split(file))
	script := func(names ...string) manifest.Item {
		for _, name := range names {
			if item := manifest.Find(m.Scripts, name); item.Line > 0 {
				return item
			}
		}
		return manifest.Item{}
	}
	uses := func(prefixes ...string) int32 {
		for _, d := range m.Dependencies {
			if !d.Dev && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(d.Name, prefix) }) {
				return d.Line
			}
		}
		return 0
	}
	when := func(line int32, argv ...string) []Server {
		if line == 0 {
			return nil
		}
		return newServer("", p.Dir, Place{file, line}, argv...)
	}
	const spring = "org.springframework.boot:spring-boot-starter-web"
	switch p.Ecosystem {
	case manifest.NPM:
		manager, lock := t.packageManager(p.Dir)
		item := script("dev", "start:dev", "start", "serve")
		found := when(item.Line, manager, "run", item.Name)
		if found != nil && len(m.Dependencies) > 0 && path.Dir(lock) == p.Dir {
			found[0].Install, found[0].Installed = t.npmCommands(p.Dir)[0].Line, path.Join(p.Dir, "node_modules")
		}
		return found
	case manifest.Make:
		item := script("dev", "serve", "runserver")
		return when(item.Line, "make", item.Name)
	case manifest.Maven:
		return when(uses(spring), t.wrapper(p.Dir, "mvnw", "mvn"), "-B", "spring-boot:run")
	case manifest.Gradle:
		return when(uses(spring), t.wrapper(p.Dir, "gradlew", "gradle"), "bootRun")
	case manifest.Cargo:
		if t.in(p.Dir, "src/main.rs") != "" {
			return when(uses("axum", "actix-web", "rocket", "warp", "poem", "salvo"), "cargo", "run")
		}
	case manifest.Bundler:
		if rails := t.in(p.Dir, "bin/rails"); rails != "" {
			return newServer("", p.Dir, Place{rails, 1}, "bin/rails", "server")
		}
	case manifest.Composer:
		if artisan := t.in(p.Dir, "artisan"); artisan != "" {
			return newServer("", p.Dir, Place{artisan, 1}, "php", "artisan", "serve")
		}
	case manifest.NuGet:
		if program := t.in(p.Dir, "Program.cs"); program != "" && t.File(program).Words.Count(terms.Of("WebApplication")) > 0 {
			return newServer("", p.Dir, Place{program, 1}, "dotnet", "run")
		}
	}
	return nil
}

func (t tree) entryServer(e EntryPoint) []Server {
	f, dir := t.File(e.Path), path.Dir(e.Path)
	switch _, variable, isApp := strings.Cut(e.Name, ":"); {
	case f == nil || e.Kind == Script:
	case path.Base(e.Path) == "manage.py" && imports(f, "django"):
		return newServer("", dir, e.Place, t.python(dir, "manage.py", "runserver")...)
	case f.Language == "Python" && isApp && e.Kind == Application:
		dir = path.Dir(t.nearest(dir, pythonManifests...))
		module := pythonModule(relative(dir, e.Path))
		if text, _ := t.Source(f); !atTopLevel(text, e.Line) { // one that a function makes has no name to import
			return nil
		} else if f.Words.Count(fastAPITerm) > 0 {
			return newServer("", dir, e.Place, t.python(dir, "-m", "uvicorn", module+":"+variable)...)
		}
		return newServer("", dir, e.Place, t.python(dir, "-m", "flask", "--app", module+":"+variable, "run")...)
	case f.Language == "Go" && t.listens(dir):
		root := path.Dir(t.nearest(dir, "go.mod"))
		return newServer(e.Name, root, e.Place, "go", "run", strings.TrimSuffix("./"+relative(root, dir), "/."))
	}
	return nil
}

func atTopLevel(text string, line int32) bool {
	lines := strings.Split(text, "\n")
	return int(line) <= len(lines) && strings.TrimLeft(lines[line-1], " \t") == lines[line-1]
}

// listens reports whether the package of a Go program itself starts a server.
func (t tree) listens(dir string) bool {
	for _, f := range t.Under(dir) {
		if f.Dir() != dir || f.Language != "Go" || f.Role != index.Source {
			continue
		}
		has := func(word string) bool { return f.Words.Count(terms.Of(word)) > 0 }
		frameworks := []string{"github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gofiber/fiber"}
		if has("ListenAndServe") || has("ListenAndServeTLS") || imports(f, "net") && has("Listen") && has("Serve") ||
			slices.ContainsFunc(frameworks, func(module string) bool { return imports(f, module) }) {
			return true
		}
	}
	return false
}

// procfileServers reads lines of NAME: COMMAND. The process "release" ends by itself.
func (t tree) procfileServers(file string) (found []Server) {
	if path.Base(file) == "Procfile" && t.File(file+".dev") != nil {
		return nil
	}
	text, _ := t.Source(t.File(file)) // one that has just changed is read by the next call
	for i, line := range strings.Split(text, "\n") {
		name, start, _ := strings.Cut(line, ":")
		if name, start = strings.TrimSpace(name), strings.TrimSpace(start); start != "" && name != "" && name != "release" && !strings.ContainsAny(name, "# ") {
			found = append(found, Server{Name: name, Dir: path.Dir(file), Start: start, Evidence: Place{file, int32(i) + 1}})
		}
	}
	return found
}
