package timeline

import (
	"regexp"
	"strings"
	"sync"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

// maxScanned is how much of a summary is searched for secrets. It is far more than is kept, so that the cut splits none unseen.
const maxScanned = 16 << 10

func (r *record) redact(gate *privacy.Gate) {
	text := strings.ToValidUTF8(r.Summary, "\uFFFD")
	if r.Kind == Command || r.Kind == Test {
		if file := writesWithheld(gate, text); file != "" {
			text = "[withheld: it writes to " + file + "]"
		}
	}
	text = gate.Redact(text[:min(len(text), maxScanned)])
	for _, pattern := range namedSecrets() {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			kept := pattern.FindStringSubmatch(match)[1:]
			if value := strings.TrimLeft(match[len(kept[0]):], `\"'`); strings.HasPrefix(value, "$") || strings.HasPrefix(value, "[REDACTED:") {
				return match
			}
			return kept[0] + "[REDACTED:argument]" + strings.Join(kept[1:], "")
		})
	}
	r.Summary = phrase.Line(text, maxSummary)
	for i, name := range r.Paths { // place has made this a copy
		r.Paths[i] = gate.Redact(strings.ToValidUTF8(name, "\uFFFD"))
	}
}

// namedSecrets match a value that only its place in a command line marks as secret. The gate
// knows secrets by their look, and a password may look like any word. The first group is kept before the value, and any second after it.
var namedSecrets = sync.OnceValue(func() []*regexp.Regexp {
	const (
		name   = `(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|secret|private)[-_]?key(?:_base)?|[-_]pass|[-_]pwd)`
		quoted = `(?:"[^"]*"|'[^']*'|\\"[^"]*")`
		value  = `(?:` + quoted + `|[^\s"';&|]+)`
		// operand is a value that cannot be the next flag or a redirection.
		operand = `(?:` + quoted + `|[^\s"';&|<>-][^\s"';&|]*)`
		// args stays within one command of a list or a pipeline.
		args = `[^;&|]*?`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`((?i:` + name + `)=|[A-Z\d]_KEY=)` + value),
		regexp.MustCompile(`(?i)(\s--?[\w-]*` + name + ` +|\b(?:set|config) +\S*` + name + ` +)` + operand),
		// JSON, code and SQL in an argument, and the lines of a settings file in a here-document.
		regexp.MustCompile(`(?i)(` + name + `(?:\\?["'])?\]?[ \t]*(?::=?|=>?)[ \t]+|` + name + `\\?["']:|\b(?:password|identified by) +)` + quoted),
		regexp.MustCompile(`(?im)(^[ \t]*(?:- )?[\w.-]*` + name + `(?::| +=) +)\S.*`),
		regexp.MustCompile(`(?i)(["'](?:[\w-]*authorization|cookie|[\w-]*` + name + `): *(?:bearer +|basic +|token +)?)[^"']+`),
		regexp.MustCompile(`(?i)(\s(?:-H|--header)[ =]*[\w-]*(?:authorization|cookie|` + name + `):)` + value),
		regexp.MustCompile(`(\bcurl\b` + args + `\s(?:-u|--user)[ =]*["']?[^\s:"']*:)[^\s"']+`),
		regexp.MustCompile(`(\b(?:mysql\w*|mariadb)\b` + args + `\s-p|\b(?:sshpass|docker login)\b` + args + `\s-p *|\bredis-cli\b` + args + `\s-a +|` +
			`\bsecret set\b` + args + `\s(?:-b|--body)[ =]+|\s-pass(?:in|out) +pass:)` + value),
		regexp.MustCompile(`(\b(?:echo|printf) +(?:-\w+ +|["']?%s(?:\\n)?["']? +)*)` + value + `( *\|` + args + `(?:--password-stdin|--with-token|\bsudo -S|\bsecret (?:set|put))\b)`),
	}
})

var written = lazy.Regexp(`(?:>|\btee +(?:-\S+ +)*) *["']?([^\s"';&|<>()]+)`)

// writesWithheld returns a file that a command line writes to, and whose content must not be sent, or "".
func writesWithheld(gate *privacy.Gate, command string) string {
	for _, match := range written().FindAllStringSubmatch(command, -1) {
		// The command's folder is unknown, so each ending of the path may be the one from the checkout's root.
		for name, more := match[1], true; more; _, name, more = strings.Cut(name, "/") {
			if name != "" && gate.Withholds(name) {
				return name
			}
		}
	}
	return ""
}
