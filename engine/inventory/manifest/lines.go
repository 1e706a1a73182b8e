package manifest

// These manifests declare one thing a line.

import (
	"cmp"
	"strings"

	"corbel/engine/lazy"
)

// readMakefile records each plain target with its recipe. A prerequisite reads as a run of make,
// and a variable as the short value that it was last given.
func readMakefile(m *Manifest, text string) error {
	var recipes [][]string
	variables := map[string]string{"MAKE": "make"}
	expand := func(text string) string {
		return makeVariable().ReplaceAllStringFunc(text, func(use string) string { return cmp.Or(variables[use[2:len(use)-1]], use) })
	}
	open, inDefine, lines := 0, false, strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		number, parts := int32(i)+1, []string(nil)
		for ; strings.HasSuffix(lines[i], `\`) && i+1 < len(lines); i++ {
			parts = append(parts, strings.TrimSuffix(lines[i], `\`))
		}
		line := strings.Join(append(parts, lines[i]), " ")
		rule, _, _ := strings.Cut(line, "#")
		targets, rest, isRule := strings.Cut(rule, ":")
		if set := makeAssignment().FindStringSubmatch(rule); set != nil && !inDefine && len(set[2]) <= maxVariable {
			if value := expand(strings.TrimSpace(set[2])); len(value) <= maxVariable {
				variables[set[1]] = value
			}
		}
		switch {
		case inDefine || strings.HasPrefix(line, "define "):
			inDefine = strings.TrimSpace(line) != "endef"
		case strings.HasPrefix(line, "\t"):
			for j := open; j < len(recipes); j++ {
				recipes[j] = append(recipes[j], strings.TrimLeft(line, "\t @-+"))
			}
		case isRule:
			open = len(recipes)
			needs, recipe, _ := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
			if strings.Contains(targets+needs, "=") {
				continue
			}
			for _, target := range strings.Fields(targets) {
				if !strings.ContainsAny(target, "$%()") && target[0] != '.' && len(recipes)-open < maxTargets {
					m.Scripts = append(m.Scripts, Item{target, "", number})
					recipes = append(recipes, []string{"make " + strings.ReplaceAll(needs, "|", ""), recipe})
				}
			}
		}
	}
	for i, recipe := range recipes {
		m.Scripts[i].Value = expand(strings.Join(recipe, "\n"))
	}
	return nil
}

const (
	// maxTargets is the most targets of one rule that are kept.
	maxTargets = 20
	// maxVariable is the most bytes of a variable's value that is kept.
	maxVariable = 100
)

var (
	makeAssignment = lazy.Regexp(`^(?:export +)?(\w+)\s*[:?]*=(.*)`)
	makeVariable   = lazy.Regexp(`\$[({]\w+[)}]`)
)

var gemLine = lazy.Regexp(`^gem[\s(]+["']([^"']+)["'](?:\s*,\s*["']([^"']+)["'])?(.*)`)

func readGemfile(m *Manifest, text string) error {
	dev := false
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(strings.TrimSpace(line), "#")
		if match := gemLine().FindStringSubmatch(line); match != nil {
			_, group, _ := strings.Cut(match[3], "group")
			m.Dependencies = append(m.Dependencies, Dependency{match[1], match[2], dev || isDevGroup(group), strings.Contains(match[3], "path:"), int32(i) + 1})
		} else if strings.HasPrefix(line, "group") || line == "end" {
			dev = isDevGroup(line)
		}
	}
	return nil
}
