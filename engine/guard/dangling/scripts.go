package dangling

import (
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lazy"
)

// A command starts a line, or follows an operator, a quote or a key such as "run:".
const commandStart = `(?:^|&&|\|\||[;"'(` + "`" + `]|\b(?:run|RUN|CMD|script|command|then|do):?)[\s@$-]*`

var (
	packageScript = lazy.Regexp(commandStart + `(?:npm|pnpm|yarn|bun) run(?:-script)? +(\w[\w:.-]*)(?:$|[\s"'` + "`" + `;)])`)
	makeTarget    = lazy.Regexp(commandStart + `(?:make|\(MAKE\)) +(\w[\w.-]*)\s*(?:$|&&|[;"'` + "`" + `)]|[A-Z_]+=)`)
	scriptFile    = lazy.Regexp(commandStart + `(?:(?:node|python3?|bash|sh|tsx|ts-node|ruby) +(?:\./)?|\./)(\w[\w./-]*\.(?:sh|py|[cm]?js|ts|rb))(?:$|[\s"'` + "`" + `;)])`)
	elsewhere     = lazy.Regexp(`\bcd |\bpushd |working-directory|WORKDIR|git clone|repository:`)
	openMakefile  = lazy.Regexp(`(?m)^-?s?include |^[^\s#=][^=\n]*[%$][^=\n]*:(?:$|[^=])|^[%$][^=\n]*:(?:$|[^=])|^\.DEFAULT:`)
)

func runsCommands(f *index.File) bool {
	return slices.Contains([]string{"Shell", "Makefile", "Dockerfile", "YAML", "Markdown", "Just"}, f.Language) || path.Base(f.Path) == "package.json"
}

// scripts lists the package scripts, make targets and script files that a file runs and the repository lacks.
func (d *side) scripts(f *index.File) (all []*candidate) {
	if !runsCommands(f) {
		return nil
	}
	fenced := false
	for i, line := range strings.Split(d.text(f), "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			fenced = !fenced
		}
		if isComment(line) || strings.Contains(line, "--if-present") || strings.Contains(line, "echo ") || strings.Contains(line, "name:") || f.Role == index.Doc && !fenced && !strings.Contains(line, "`") {
			continue
		}
		add := func(name, target string, weigh func(*scene, *candidate) bool) {
			all = append(all, &candidate{Reference: Reference{Kind: Script, Name: name, Line: int32(i + 1)}, target: target, weigh: weigh})
		}
		for _, m := range packageScript().FindAllStringSubmatch(line, -1) {
			if scripts, _ := d.scriptsOf(manifest.NPM); !scripts[m[1]] {
				add(m[1], map[bool]string{true: "npm", false: "yarn"}[strings.Contains(m[0], "npm run")], (*scene).weighPackageScript)
			}
		}
		for _, m := range makeTarget().FindAllStringSubmatch(line, -1) {
			if targets, _ := d.scriptsOf(manifest.Make); !targets[m[1]] {
				add(m[1], "make", (*scene).weighTarget)
			}
		}
		for _, m := range scriptFile().FindAllStringSubmatch(line, -1) {
			if !slices.ContainsFunc(d.Files, func(other *index.File) bool { return strings.HasSuffix("/"+other.Path, "/"+path.Clean(m[1])) }) {
				add(m[1], "file", (*scene).weighScriptFile)
			}
		}
	}
	return all
}

// scriptsOf returns the scripts of all manifests of an ecosystem, since the folder that a command runs in is not known.
func (d *side) scriptsOf(ecosystem manifest.Ecosystem) (scripts map[string]bool, files []*index.File) {
	scripts = map[string]bool{}
	for _, p := range inventory.Projects(d.Snapshot) {
		for _, name := range p.Manifests {
			if p.Ecosystem == ecosystem {
				files = append(files, d.File(name))
				for _, item := range d.manifest(d.File(name)).Scripts {
					scripts[item.Name] = true
				}
			}
		}
	}
	return scripts, files
}

// runsHere reports whether a command is certain to run, and in this repository.
func (s *scene) runsHere(c *candidate, slip bool) bool {
	if c.file.Role == index.Doc || c.file.Language == "YAML" && !strings.HasPrefix(c.Path, ".") {
		return false
	}
	text := s.head.text(c.file)
	line := strings.Split(text, "\n")[c.Line-1]
	return !strings.Contains(line, "||") && !isSample(c.Path) && (slip || c.Removed || !elsewhere().MatchString(text))
}

func (s *scene) weighPackageScript(c *candidate) bool {
	scripts, files := s.head.scriptsOf(manifest.NPM)
	slip := c.nearest(c.Name, maps.Keys(scripts))
	c.Problem = "no package.json has a script " + c.Name
	required, _ := s.head.required(manifest.NPM, c.Path)
	if files == nil || c.Name == "env" || c.Name == "start" && !c.Removed || slices.ContainsFunc(files, func(f *index.File) bool { return s.head.isBroken(f.Path) }) {
		return false
	}
	if c.target == "yarn" { // it and bun also run the programs of packages, and files
		c.Certain = !required[c.Name] && (c.Removed || slip || strings.Contains(c.Name, ":")) && s.runsHere(c, slip)
		return c.Certain
	}
	c.Certain = s.runsHere(c, slip)
	return true
}

func (s *scene) weighTarget(c *candidate) bool {
	targets, files := s.head.scriptsOf(manifest.Make)
	slip := c.nearest(c.Name, maps.Keys(targets))
	open := slices.ContainsFunc(s.head.Files, func(f *index.File) bool {
		return slices.Contains([]string{"CMakeLists.txt", "Makefile.am", "Makefile.in", "Makefile.PL"}, path.Base(f.Path)) || moduleName(f.Path) == moduleName(c.Name) && f.Role == index.Source
	})
	if files == nil || open {
		return false
	}
	open = slices.ContainsFunc(files, func(f *index.File) bool { return openMakefile().MatchString(s.head.text(f)) })
	c.Certain, c.Problem = !open && s.runsHere(c, slip), "no Makefile has a target "+c.Name
	return !open || slip || c.Removed
}

func (s *scene) weighScriptFile(c *candidate) bool {
	c.Removed = slices.ContainsFunc(s.base.Files, func(f *index.File) bool { return strings.HasSuffix("/"+f.Path, "/"+path.Clean(c.Name)) })
	sought := path.Clean(c.Name)
	if beside := path.Join(path.Dir(c.Path), sought); s.head.IsDir(path.Dir(beside)) && !strings.HasPrefix(c.Path, ".") {
		sought = beside
	}
	slip := s.nearFile(c, sought)
	if s.unlisted(sought) || s.mayBeMade(sought, slip) {
		return false
	}
	// A file that is named twice may be downloaded or written first, and an image has paths of its own.
	once := strings.Count(s.head.text(c.file), path.Base(sought)) == 1
	inProject := path.Dir(c.Name) != "." && s.head.IsDir(path.Dir(sought))
	c.Certain, c.Problem = c.file.Language != "Dockerfile" && (c.Removed || once && (slip || inProject)) && s.runsHere(c, slip), "no file "+c.Name
	return c.Removed || slip || inProject
}
