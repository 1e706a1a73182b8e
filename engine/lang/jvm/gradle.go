package jvm

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
)

// gradlePatterns match the usual ways to say things in a build script, which is a program.
type gradlePatterns struct {
	token, quoted, include, moved, rootName, description, dependency *regexp.Regexp
}

var gradle = sync.OnceValue(func() gradlePatterns {
	const text = `["']([^"'\n]*)["']`
	return gradlePatterns{
		token:       regexp.MustCompile(`(?s)"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//[^\n]*|/\*.*?\*/`),
		quoted:      regexp.MustCompile(text),
		include:     regexp.MustCompile(`\binclude\b\s*\(?\s*(?:` + text + `\s*,\s*)*` + text),
		moved:       regexp.MustCompile(`project\s*\(\s*` + text + `\s*\)\s*\.projectDir\s*=[^"'\n]*` + text),
		rootName:    regexp.MustCompile(`rootProject\.name\s*=\s*` + text),
		description: regexp.MustCompile(`(?m)^description\s*=?\s*(?:"([^"\n]*)"|'([^'\n]*)')`),
		dependency:  regexp.MustCompile(`\bproject\s*\(\s*(?:path\s*[:=]\s*)?` + text + `|\bprojects((?:\.\w+)+)`),
	}
})

// gradleProject is a folder's place in the build whose settings are in root.
type gradleProject struct{ root, path, name, settings string }

// key is the same for a project's path, ":a-b:c", and for its accessor, ".aB.c".
func (p gradleProject) key() string {
	return p.root + " " + strings.Map(func(r rune) rune {
		switch r {
		case '-', '_':
			return -1
		case '.', '/':
			return ':'
		}
		return r
	}, strings.ToLower(strings.TrimLeft(p.path, ":.")))
}

// readGradle adds a module for each project that settings include, and for each build script.
func readGradle(tree lang.Tree, modules *nominal.Modules) {
	read := func(script string) string {
		text, err := tree.Read(script)
		if err != nil {
			modules.Fail(script, err)
		}
		return gradle().token.ReplaceAllStringFunc(text, func(token string) string {
			if token[0] == '/' {
				return " "
			}
			return token
		})
	}
	projects, scripts := map[string]gradleProject{}, map[string]string{}
	for _, name := range tree.Paths() {
		script := strings.TrimSuffix(name, ".kts")
		if !strings.HasSuffix(script, ".gradle") {
			continue
		}
		switch dir, base := path.Dir(name), path.Base(script); {
		case base == "settings.gradle":
			readSettings(name, read(name), projects)
		case base == "build.gradle" || base == path.Base(dir)+".gradle" && scripts[dir] == "":
			scripts[dir] = name
		}
	}
	for dir, script := range scripts {
		if _, included := projects[dir]; !included && strings.HasPrefix(path.Base(script), "build.") {
			root := dir
			for root != "." && (projects[root].root != root || projects[root].settings == "") {
				root = path.Dir(root)
			}
			projects[dir] = gradleProject{root: root, path: strings.TrimPrefix(dir, root+"/")}
		}
	}
	for dir, project := range projects {
		if !tree.IsDir(dir) {
			continue
		}
		text := ""
		if scripts[dir] != "" {
			text = read(scripts[dir])
		}
		p := lang.Package{Dir: dir, Name: cmp.Or(project.name, path.Base(dir)), Manifest: cmp.Or(scripts[dir], project.settings)}
		if match := gradle().description.FindStringSubmatch(text); match != nil {
			p.Description = match[1] + match[2]
		}
		module := modules.Add(p, project.key())
		for _, match := range gradle().dependency.FindAllStringSubmatch(text, -1) {
			module.Needs = append(module.Needs, gradleProject{root: project.root, path: match[1] + match[2]}.key())
		}
	}
}

// readSettings adds the projects of one build to projects, by folder.
func readSettings(settings, text string, projects map[string]gradleProject) {
	root := path.Dir(settings)
	top := gradleProject{root: root, settings: settings}
	if match := gradle().rootName.FindStringSubmatch(text); match != nil {
		top.name = match[1]
	}
	moved := map[string]string{}
	for _, match := range gradle().moved.FindAllStringSubmatch(text, -1) {
		dir := match[2]
		if strings.HasPrefix(dir, "$") { // $rootDir or $settingsDir
			_, dir, _ = strings.Cut(dir, "/")
		}
		moved[strings.TrimPrefix(match[1], ":")] = dir
	}
	for _, statement := range gradle().include.FindAllString(text, -1) {
		for _, match := range gradle().quoted.FindAllStringSubmatch(statement, -1) {
			name := strings.TrimPrefix(match[1], ":")
			dir := path.Join(root, cmp.Or(moved[name], strings.ReplaceAll(name, ":", "/")))
			projects[dir] = gradleProject{root: root, path: name, name: name, settings: settings}
		}
	}
	projects[root] = top
}
