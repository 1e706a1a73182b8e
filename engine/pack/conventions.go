package pack

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/slash"
)

// Convention is a file that says how some of the pack's files are to be written.
type Convention struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	Lines  int32  `json:"lines"`

	hash string
}

// guides apply to all that is under their folder, beside those of the folders above.
const guides = "AGENTS.md CLAUDE.md .claude/CLAUDE.md .cursorrules .github/copilot-instructions.md " +
	"CONTRIBUTING.md CONTRIBUTING.rst CONTRIBUTING.adoc CONTRIBUTING.txt CONTRIBUTING contributing.md " +
	".github/CONTRIBUTING.md .github/CONTRIBUTING.rst docs/CONTRIBUTING.md docs/contributing.md"

// linter is a program that checks or formats source. Of its files, the nearest above a source applies.
type linter struct {
	name string
	// languages has go-enry's names, with a space around each, or is empty for all.
	languages string
	// files has names. One of the form NAME=TEXT counts only if it holds the text.
	files string
}

const (
	web    = " JavaScript TypeScript TSX Vue Svelte "
	python = " Python "
	native = " C C++ Objective-C "
)

var linters = [...]linter{
	{"golangci-lint", " Go ", ".golangci.yml .golangci.yaml .golangci.toml .golangci.json"},
	{"Staticcheck", " Go ", "staticcheck.conf"},
	{"ESLint", web, "eslint.config.js eslint.config.mjs eslint.config.cjs eslint.config.ts eslint.config.mts eslint.config.cts " +
		`.eslintrc.js .eslintrc.cjs .eslintrc.yaml .eslintrc.yml .eslintrc.json .eslintrc package.json="eslintConfig"`},
	{"Prettier", web + "CSS SCSS ", ".prettierrc .prettierrc.json .prettierrc.yaml .prettierrc.yml .prettierrc.js .prettierrc.cjs .prettierrc.mjs " +
		`.prettierrc.toml prettier.config.js prettier.config.cjs prettier.config.mjs prettier.config.ts package.json="prettier":{`},
	{"Biome", web + "CSS ", "biome.json biome.jsonc"},
	{"Oxlint", web, ".oxlintrc.json"},
	{"Stylelint", " CSS SCSS Less ", ".stylelintrc .stylelintrc.json stylelint.config.js stylelint.config.mjs"},
	{"Ruff", python, ".ruff.toml ruff.toml pyproject.toml=[tool.ruff"},
	{"Black", python, "pyproject.toml=[tool.black"},
	{"Flake8", python, ".flake8 setup.cfg=[flake8] tox.ini=[flake8]"},
	{"Pylint", python, "pylintrc .pylintrc pyproject.toml=[tool.pylint"},
	{"mypy", python, "mypy.ini .mypy.ini pyproject.toml=[tool.mypy setup.cfg=[mypy]"},
	{"rustfmt", " Rust ", "rustfmt.toml .rustfmt.toml"},
	{"Clippy", " Rust ", "clippy.toml .clippy.toml"},
	{"Checkstyle", " Java ", "checkstyle.xml config/checkstyle/checkstyle.xml"},
	{"detekt", " Kotlin ", "detekt.yml config/detekt/detekt.yml"},
	{"clang-format", native, ".clang-format _clang-format"},
	{"clang-tidy", native, ".clang-tidy"},
	{"StyleCop", " C# ", "stylecop.json"},
	{"PHP CS Fixer", " PHP ", ".php-cs-fixer.php .php-cs-fixer.dist.php"},
	{"PHP_CodeSniffer", " PHP ", "phpcs.xml phpcs.xml.dist"},
	{"PHPStan", " PHP ", "phpstan.neon phpstan.neon.dist"},
	{"RuboCop", " Ruby ", ".rubocop.yml"},
	{"Dart analyzer", " Dart ", "analysis_options.yaml"},
	{"SwiftLint", " Swift ", ".swiftlint.yml"},
	{"EditorConfig", "", ".editorconfig"},
}

// conventionsOf returns the guides of some files, the nearest first, and then their linters' settings.
func conventionsOf(s *index.Snapshot, ids []index.ID) []Convention {
	found := []Convention{}
	add := func(file *index.File, subject, noun string) {
		i := slices.IndexFunc(found, func(c Convention) bool { return c.Path == file.Path })
		if i < 0 {
			found = append(found, Convention{file.Path, noun + subject, file.Lines, file.Hash()})
		} else if !strings.Contains(found[i].Reason, subject) {
			found[i].Reason += ", " + subject
		}
	}
	for _, id := range ids {
		for dir := range slash.Above(s.Files[id].Path) {
			for name := range strings.FieldsSeq(guides) {
				if file := s.File(path.Join(dir, name)); file != nil && file.Skipped == "" && file.Lines > 0 {
					add(file, strings.TrimPrefix(dir+"/", "./"), guideNoun(dir))
				}
			}
		}
	}
	asked := map[[2]string]*index.File{}
	for _, id := range ids {
		for _, c := range linters {
			if c.languages != "" && !strings.Contains(c.languages, " "+s.Files[id].Language+" ") {
				continue
			}
			for dir := range slash.Above(s.Files[id].Path) {
				file, ok := asked[[2]string{c.name, dir}]
				if !ok {
					file = c.settingsIn(s, dir)
					asked[[2]string{c.name, dir}] = file
				}
				if file != nil {
					add(file, c.name, "settings of ")
					break
				}
			}
		}
	}
	return found
}

func guideNoun(dir string) string {
	if dir == "." {
		return "guide to the whole repository"
	}
	return "guide to "
}

func (c linter) settingsIn(s *index.Snapshot, dir string) *index.File {
	for entry := range strings.FieldsSeq(c.files) {
		name, text, _ := strings.Cut(entry, "=")
		file := s.File(path.Join(dir, name))
		if file == nil || file.Skipped != "" {
			continue
		}
		if text == "" {
			return file
		}
		if source, err := s.Source(file); err == nil && strings.Contains(strings.Join(strings.Fields(source), ""), text) {
			return file
		}
	}
	return nil
}
