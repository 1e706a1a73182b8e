package rule

import (
	"regexp"
	"slices"
	"strings"

	"corbel/engine/lang"
)

func forbiddenImport(j *judge) {
	var alternatives []string
	for _, name := range j.Rule.Imports {
		alternatives = append(alternatives, strings.ReplaceAll(regexp.QuoteMeta(strings.TrimPrefix(name, "node:")), `\*`, ".*"))
	}
	banned := regexp.MustCompile(`^(?:node:)?(?:` + strings.Join(alternatives, "|") + `)(?:$|/)`)
	unsaid := slices.Clone(j.Rule.Imports)
	for id, file := range j.each() {
		var seen []string
		for imp, to := range j.imports(id, j.Rule.Exempt) {
			names := spellings(imp, to, file.Language)
			if i := slices.IndexFunc(names, banned.MatchString); i >= 0 && !slices.Contains(seen, names[i]) {
				seen = append(seen, names[i])
				j.report(file.Path, names[i], file.Path, imp.Line, "imports %s", names[i])
			} else if i < 0 {
				unsaid = slices.DeleteFunc(unsaid, func(name string) bool {
					near := slices.IndexFunc(names, func(spelt string) bool { return strings.EqualFold(spelt, name) })
					if near >= 0 {
						j.remark("imports", "%s does not match %s, which %s imports; letter case matters", name, names[near], file.Path)
					}
					return near >= 0
				})
			}
		}
	}
}

// separators has what divides a module's name, in the languages where that is not "/".
var separators = map[string]string{"Python": ".", "Java": ".", "Kotlin": ".", "C#": ".", "Rust": "::", "PHP": `\`}

// spellings lists the names that an import goes by: as written, those of the modules
// around that, its package's, and those of what it takes from the module.
func spellings(imp lang.Import, to lang.Resolution, language string) (names []string) {
	outside := to.Status == lang.External || to.Status == lang.Standard
	if imp.Flags&lang.Implicit != 0 && !outside {
		return nil
	}
	names = []string{imp.Spec}
	if outside {
		names = append(names, to.Target)
		if language == "Rust" || language == "Python" { // a manifest may have - where the code has _
			names = append(names, strings.ReplaceAll(to.Target, "_", "-"))
		}
	}
	if separator := separators[language]; separator != "" {
		parts := strings.Split(strings.TrimPrefix(imp.Spec, `\`), separator)
		for n := len(parts); n > 0; n-- {
			names = append(names, strings.Join(parts[:n], separator))
		}
		for _, binding := range imp.Names {
			if binding.Name != "" {
				names = append(names, imp.Spec+separator+binding.Name)
			}
		}
	}
	return names
}
