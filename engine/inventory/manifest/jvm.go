package manifest

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

func readPOM(m *Manifest, root document.Value) {
	m.Name, m.Members = root.At("artifactId").Text, items(root.At("modules"))
	group := cmp.Or(root.At("groupId").Text, root.At("parent", "groupId").Text)
	expand := func(text string) string {
		if name, ok := strings.CutPrefix(text, "${"); ok {
			return cmp.Or(root.At("properties", strings.TrimSuffix(name, "}")).Text, text)
		}
		return text
	}
	for _, d := range root.At("dependencies").Items {
		if owner, artifact := expand(d.At("groupId").Text), d.At("artifactId"); artifact.Text != "" {
			version := expand(d.At("version").Text)
			local := owner == "${project.groupId}" || owner == group && version == "${project.version}"
			m.Dependencies = append(m.Dependencies, Dependency{owner + ":" + artifact.Text, version, d.At("scope").Text == "test", local, artifact.Line})
		}
	}
	for _, plugin := range root.At("build", "plugins").Items {
		m.Tools = append(m.Tools, Item{plugin.At("artifactId").Text, "", plugin.Line})
	}
}

// gradleToken matches a comment, a string, a name or a sign. Groovy and Kotlin agree on these.
var gradleToken = lazy.Regexp(`(?s)//[^\n]*|/\*.*?(?:\*/|$)|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w.]+|[{}\n;,(]`)

// readGradle reads the literal declarations of a build or settings script.
func readGradle(m *Manifest, text string) error {
	var blocks, words []string
	line, start := int32(1), int32(1)
	for _, token := range append(gradleToken().FindAllString(text, -1), ";") {
		continued := len(words) > 0 && (words[len(words)-1] == "," || words[len(words)-1] == "(")
		switch {
		case strings.HasPrefix(token, "/"), token == "\n" && continued:
		case token == "\n" || token == ";" || token == "{" || token == "}":
			words = slices.DeleteFunc(words, func(word string) bool { return word == "," || word == "(" })
			if len(words) > 1 {
				m.declareGradle(blocks[max(len(blocks)-1, 0):], words, start)
			}
			if token == "{" {
				blocks = append(blocks, append(words, "")[0])
			} else if token == "}" && len(blocks) > 0 {
				blocks = blocks[:len(blocks)-1]
			}
			words = nil
		default:
			if words == nil {
				start = line
			}
			words = append(words, token)
		}
		line += int32(strings.Count(token, "\n"))
	}
	return nil
}

func (m *Manifest) declareGradle(block, words []string, line int32) {
	var texts []string
	for _, word := range words {
		if word[0] == '"' || word[0] == '\'' {
			texts = append(texts, strings.Trim(word, `"'`))
		}
	}
	switch verb := words[0]; {
	case texts == nil:
	case verb == "rootProject.name":
		m.Name = texts[0]
	case verb == "include" && len(block) == 0:
		for _, project := range texts {
			project = strings.TrimPrefix(project, ":")
			m.Members = append(m.Members, Item{project, strings.ReplaceAll(project, ":", "/"), line})
		}
	case verb == "id" || verb == "apply" && words[1] == "plugin":
		m.Tools = append(m.Tools, Item{texts[0], "", line})
	case slices.Contains(block, "dependencies") && words[1] != "project" && verb != "classpath":
		if words[1] != "group" {
			texts = strings.Split(texts[0], ":")
		}
		if len(texts) > 1 && texts[0] != "" {
			dev := strings.Contains(strings.ToLower(verb), "test") || verb == "developmentOnly"
			m.Dependencies = append(m.Dependencies, Dependency{Name: texts[0] + ":" + texts[1], Version: append(texts, "")[2], Dev: dev, Line: line})
		}
	}
}

// readCatalog reads Gradle's version catalog.
func readCatalog(m *Manifest, root document.Value) {
	for _, l := range root.At("libraries").Items {
		parts := append(strings.Split(cmp.Or(l.Text, l.At("module").Text, l.At("group").Text+":"+l.At("name").Text), ":"), "", "")
		if parts[0] != "" {
			version := cmp.Or(parts[2], l.At("version").Text, root.At("versions", l.At("version", "ref").Text).Text)
			m.Dependencies = append(m.Dependencies, Dependency{Name: parts[0] + ":" + parts[1], Version: version, Line: l.Line})
		}
	}
}
