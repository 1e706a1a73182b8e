// Package container reads Compose files and Dockerfiles. It leaves out their
// environment settings, which often hold secrets.
package container

import (
	"cmp"
	"encoding/json"
	"iter"
	"os"
	"path"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

// Service is something that runs in a container.
type Service struct {
	// Name is empty for a Dockerfile.
	Name string
	Line int32
	// Image is what it runs or, for a Dockerfile, what its last stage starts from.
	Image string
	// Context is the folder that it is built from, relative to the Compose file, and Dockerfile is relative to that.
	Context, Dockerfile string
	Command             string
	Ports, Needs        []string
	// NeedLines has the line of each of Needs.
	NeedLines []int32
	Copies    []Copy
}

// Copy is a path or a glob that a Dockerfile takes from its context.
type Copy struct {
	Source string
	Line   int32
	// Final is set if it goes into the last stage, and not into one that only builds.
	Final bool
}

// IsCompose reports whether a path is named as Compose files are.
func IsCompose(file string) bool {
	name := strings.TrimPrefix(path.Base(file), "docker-")
	ext := path.Ext(name)
	return (ext == ".yml" || ext == ".yaml") && (strings.HasPrefix(name, "compose.") || strings.HasPrefix(name, "compose-") || strings.HasSuffix(name, "-compose"+ext))
}

// IsDockerfile reports whether a path is named as Dockerfiles are.
func IsDockerfile(file string) bool {
	name := strings.ToLower(path.Base(file))
	if slices.Contains([]string{".dockerignore", ".md", ".go", ".py", ".js", ".ts", ".rs", ".rb", ".java", ".json"}, path.Ext(name)) {
		return false
	}
	first, _, _ := strings.Cut(strings.ReplaceAll(name, "-", "."), ".")
	return first == "dockerfile" || first == "containerfile" || path.Ext(name) == ".dockerfile"
}

// Read returns the services of a Compose file, or the one of a Dockerfile.
func Read(file, text string) ([]Service, error) {
	if IsCompose(file) {
		return readCompose(text)
	}
	return readDockerfile(text), nil
}

func readCompose(text string) (services []Service, err error) {
	root, err := document.YAML(text)
	for _, v := range root.At("services").Items {
		if v.Key == "" {
			continue
		}
		s := Service{Name: v.Key, Line: v.Line, Image: v.At("image").Text, Command: strings.Join(slices.Concat(texts(v.At("entrypoint")), texts(v.At("command"))), " ")}
		if build := v.At("build"); build.OK() {
			s.Context, s.Dockerfile = cmp.Or(build.Text, build.At("context").Text, "."), cmp.Or(build.At("dockerfile").Text, "Dockerfile")
		}
		for _, port := range slices.Concat(v.At("ports").List(), v.At("expose").List()) {
			s.Ports = append(s.Ports, cmp.Or(port.Text, strings.TrimPrefix(port.At("published").Text+":"+port.At("target").Text, ":")))
		}
		for _, need := range slices.Concat(v.At("depends_on").List(), v.At("links").List()) {
			if name, _, _ := strings.Cut(cmp.Or(need.Key, need.Text), ":"); name != "" && !slices.Contains(s.Needs, name) {
				s.Needs, s.NeedLines = append(s.Needs, name), append(s.NeedLines, need.Line)
			}
		}
		services = append(services, s)
	}
	return services, err
}

func texts(v document.Value) (found []string) {
	for _, item := range v.List() {
		found = append(found, strings.Fields(item.Text)...)
	}
	return found
}

// stage is what the instructions after one FROM have set.
type stage struct {
	Service
	entrypoint string
}

func readDockerfile(text string) []Service {
	var last stage
	stages, args := map[string]stage{}, map[string]string{}
	name := ""
	var copies []Copy
	for line, instruction := range instructions(text) {
		words := strings.Fields(instruction)
		rest := strings.Join(words[1:], " ")
		switch strings.ToUpper(words[0]) {
		case "ARG":
			if key, value, ok := strings.Cut(rest, "="); ok && last.Line == 0 {
				args[key] = strings.Trim(value, `"'`)
			}
		case "FROM":
			words = slices.DeleteFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "--") })
			if len(words) == 0 {
				continue
			}
			stages[name], name = last, ""
			image := expand(words[0], args)
			if last = stages[strings.ToLower(image)]; last.Line == 0 {
				last.Image = image
			}
			if last.Line, last.Ports, last.Copies = line, slices.Clip(last.Ports), slices.Clip(last.Copies); len(words) > 2 {
				name = strings.ToLower(words[2])
			}
		case "COPY", "ADD":
			for _, source := range sourcesOf(words[1:]) {
				copies, last.Copies = append(copies, Copy{source, line, false}), append(last.Copies, Copy{source, line, true})
			}
		case "EXPOSE":
			last.Ports = append(last.Ports, words[1:]...)
		case "CMD":
			last.Command = commandLine(rest)
		case "ENTRYPOINT":
			last.entrypoint = commandLine(rest)
		}
	}
	if last.Line == 0 {
		return nil
	}
	last.Command = strings.TrimSpace(last.entrypoint + " " + last.Command)
	final := map[int32]bool{}
	for _, c := range last.Copies {
		final[c.Line] = true
	}
	for i := range copies {
		copies[i].Final = final[copies[i].Line]
	}
	last.Copies = copies
	return []Service{last.Service}
}

// sourcesOf returns what the arguments of COPY or ADD take from the context.
func sourcesOf(words []string) []string {
	for ; len(words) > 0 && strings.HasPrefix(words[0], "--"); words = words[1:] {
		if strings.HasPrefix(words[0], "--from=") {
			return nil
		}
	}
	var list []string
	if json.Unmarshal([]byte(strings.Join(words, " ")), &list) == nil {
		words = list
	}
	return words[:max(len(words)-1, 0)]
}

// instructions yields each with its first line, continued lines joined, and comments and here-documents left out.
func instructions(text string) iter.Seq2[int32, string] {
	return func(yield func(int32, string) bool) {
		var parts []string
		var number, start int32
		escape, delimiter := `\`, ""
		for line := range strings.Lines(text) {
			line, number = strings.TrimSpace(line), number+1
			switch {
			case delimiter != "":
				if line == delimiter {
					delimiter = ""
				}
				continue
			case start == 0 && strings.ReplaceAll(line, " ", "") == "#escape=`":
				escape = "`"
				continue
			case line == "" || line[0] == '#':
				continue
			case parts == nil:
				start = number
			}
			line, continued := strings.CutSuffix(line, escape)
			if parts = append(parts, line); continued {
				continue
			}
			whole := strings.TrimSpace(strings.Join(parts, " "))
			if match := hereDocument().FindStringSubmatch(whole); match != nil {
				delimiter = match[1]
			}
			if parts = nil; whole != "" && !yield(start, whole) {
				return
			}
		}
	}
}

var hereDocument = lazy.Regexp(`\s<<-?["']?([A-Za-z_]\w*)`)

// expand fills in the arguments that have a default.
func expand(text string, args map[string]string) string {
	return os.Expand(text, func(name string) string {
		name, usual, _ := strings.Cut(name, ":-")
		return cmp.Or(args[name], usual, "${"+name+"}")
	})
}

func commandLine(text string) string {
	var argv []string
	if json.Unmarshal([]byte(text), &argv) == nil {
		return strings.Join(argv, " ")
	}
	return text
}
