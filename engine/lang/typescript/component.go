package typescript

import (
	"regexp"
	"strings"
	"sync"
)

// script is a stretch of a file that holds code of one dialect.
type script struct {
	// ext is the extension that the code would have as a file of its own.
	ext  string
	text string
	// above is the number of line breaks in the file before text.
	above int32
}

// blockStart matches a comment or the opening tag of a block. Quoted attributes may hold ">".
var blockStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)<!--.*?(?:-->|$)|<(/?[a-zA-Z][\w:-]*)((?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?)>`)
})

var attribute = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([^\s=]+)\s*=\s*("[^"]*"|'[^']*'|\S+)`)
})

// scripts returns the code in a file: all of it, or a component's script blocks.
func scripts(ext, src string) []script {
	if ext != ".vue" && ext != ".svelte" {
		return []script{{ext: ext, text: src}}
	}
	var found []script
	var above int32
	// A script inside the markup belongs to the page, not to the component.
	markup, counted := 0, 0
	for at := 0; ; {
		m := blockStart().FindStringSubmatchIndex(src[at:])
		if m == nil {
			return found
		}
		rest := src[at:]
		at += m[1]
		if m[2] < 0 {
			continue
		}
		tag := rest[m[2]:m[3]]
		attributes, empty := strings.CutSuffix(rest[m[4]:m[5]], "/")
		switch {
		case (tag == "template" || tag == "svelte:head") && !empty:
			markup++
		case tag == "/template" || tag == "/svelte:head":
			markup = max(markup-1, 0)
		case tag == "script" && markup == 0:
			body := ""
			if !empty {
				body, _, _ = strings.Cut(src[at:], "</script")
			}
			above += int32(strings.Count(src[counted:at], "\n"))
			counted = at
			if s, ok := scriptBlock(attributes, body); ok {
				s.above = above
				found = append(found, s)
			}
			at += len(body)
		}
	}
}

// scriptBlock reads a script element. It reports false for data and for other languages.
func scriptBlock(attributes, body string) (script, bool) {
	s := script{ext: ".js", text: body}
	for _, m := range attribute().FindAllStringSubmatch(attributes, -1) {
		value := strings.Trim(m[2], `"'`)
		switch m[1] {
		case "src":
			s.text = `import "` + value + `"`
		case "lang", "type":
			switch value {
			case "ts", "typescript", "text/typescript":
				s.ext = ".ts"
			case "tsx":
				s.ext = ".tsx"
			case "js", "jsx", "javascript", "text/javascript", "module":
			default:
				return s, false
			}
		}
	}
	return s, true
}
