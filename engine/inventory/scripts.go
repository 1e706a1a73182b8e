package inventory

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/slash"
)

// makefiles are in the order that make looks for them.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// NamedScript is a package's script or a target of a Makefile.
type NamedScript struct {
	// File defines it, and it runs in that file's folder.
	File, Name, Text string
	// Args are passed on to its last command.
	Args []string
	// Recipe says that each line of Text is run by a shell of its own.
	Recipe bool
}

// Scripts returns the scripts that a step in dir runs directly. Where it hands over to
// the packages of a workspace, it gives each of their scripts that the step names.
func Scripts(s *index.Snapshot, dir string, step shell.Step) (scripts []NamedScript) {
	t := tree{s}
	dir, step = elsewhere(dir, step)
	add := func(file, name string, args []string) {
		m := t.manifest(path.Split(file))
		if path.Base(file) != packageJSON {
			if target := manifest.Find(m.Scripts, name); target.Line > 0 {
				// The first line makes its prerequisites, and would make the default goal if there are none.
				scripts = append(scripts, NamedScript{File: file, Name: name, Text: strings.TrimPrefix(target.Value, "make \n"), Recipe: true})
			}
			return
		}
		for i, name := range []string{"pre" + name, name, "post" + name} {
			if script := manifest.Find(m.Scripts, name); script.Line > 0 {
				scripts = append(scripts, NamedScript{File: file, Name: name, Text: script.Value, Args: [][]string{nil, args, nil}[i]})
			}
		}
	}
	switch {
	case step.Argv[0] == "make":
		file := t.in(dir, makefiles...)
		if file == "" {
			return nil
		}
		for _, word := range step.Argv[1:] {
			add(file, word, nil)
		}
		if all := t.manifest(path.Split(file)).Scripts; len(step.Argv) == 1 && len(all) > 0 {
			add(file, all[0].Name, nil)
		}
	case step.Argv[0] != "cd" && delegates(step.Argv):
		for _, file := range manifestFiles(s) {
			if path.Base(file) == packageJSON && path.Dir(file) != dir && slash.Within(file, dir) {
				for _, word := range step.Argv[1:] {
					add(file, word, nil)
				}
			}
		}
	default:
		if file := t.nearest(dir, packageJSON); file != "" {
			argv := slices.Clone(step.Argv)
			if len(argv) > 1 && argv[0] == "npm" && (argv[1] == "t" || argv[1] == "tst") {
				argv[1] = "test"
			}
			names, extra := scriptsRun(t.manifest(path.Split(file)), argv)
			for _, name := range names {
				add(file, name, extra)
			}
		}
	}
	return scripts
}
