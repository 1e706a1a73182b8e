package guide

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/lists"
)

// formatting is the purpose of the commands that only the settings name.
const formatting inventory.Purpose = "format"

var purposes = []inventory.Purpose{inventory.Install, inventory.Build, inventory.Lint, formatting, inventory.Test}

// Recipe is how to do one thing, as lines to type in the checkout's root.
type Recipe struct {
	// Make is the root Makefile's target, which stands in for all of Lines. Either may be empty.
	Make  string
	Lines []string
}

// String gives the recipe as Markdown, or "" if there is none.
func (r Recipe) String() string {
	all := strings.Join(lists.Map(atMost(r.Lines, maxLines, "…"), code), " and ")
	if r.Make == "" {
		return all
	}
	return strings.TrimSuffix(code(r.Make)+", or "+all, ", or ")
}

// Commands returns a recipe for each purpose: that of the settings, or else of the projects at
// the root, or else of the product's other projects. A line that the gate blocks is left out.
func Commands(s *index.Snapshot) map[inventory.Purpose]Recipe {
	set := s.Settings.Commands
	configured := map[inventory.Purpose][]string{inventory.Build: set.Build, inventory.Lint: set.Lint, formatting: set.Format, inventory.Test: set.Test}
	inferred, recipes := productCommands(s), map[inventory.Purpose]Recipe{}
	for _, purpose := range purposes {
		var r Recipe
		add := func(line string) {
			if clean, _ := s.Gate.Screen(line); clean != "" {
				r.Lines = lists.AppendNew(r.Lines, clean)
			}
		}
		for _, line := range configured[purpose] {
			add(line)
		}
		fitting := lists.Keep(inferred, func(c inventory.Command) bool { return c.Purpose == purpose && len(configured[purpose]) == 0 })
		if atRoot := lists.Keep(fitting, func(c inventory.Command) bool { return c.Dir == "." }); len(atRoot) > 0 {
			fitting = atRoot
		}
		for _, c := range fitting {
			if c.Dir == "." && c.Argv[0] == "make" {
				r.Make = c.Line
			} else {
				add(c.String())
			}
		}
		recipes[purpose] = r
	}
	return recipes
}

// productCommands leaves out the commands of examples, docs and tooling.
func productCommands(s *index.Snapshot) []inventory.Command {
	return slices.DeleteFunc(inventory.Commands(s), func(c inventory.Command) bool { return isAside(s, c.Dir) })
}

// isAside reports whether a folder or a file is not of the product. What lies in the root always is.
func isAside(s *index.Snapshot, name string) bool {
	if name == "." || !s.IsDir(name) && path.Dir(name) == "." {
		return false
	}
	n := graph.Derived(s).At(s, name)
	return n == nil || n.Peripheral
}
