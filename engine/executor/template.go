package executor

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/lazy"
)

// maxArgument is under Linux's limit on one argument, which is 128 KiB.
const maxArgument = 120 << 10

var (
	placeholder = lazy.Regexp(`\$?\{[a-zA-Z_]+\}`)
	// The values may stand within a word, and the lists only as one.
	valuePlaceholders = []string{"{prompt}", "{promptFile}", "{dir}", "{model}", "{effort}", "{session}", "{corbel}"}
	listPlaceholders  = []string{"{modelArgs}", "{resumeArgs}"}
)

func (d Definition) check() error {
	program := d.Program
	switch {
	case d.Command == nil && (d.Model != nil || d.Resume != nil || d.Stream != ""):
		return errors.New("modelArgs, resumeArgs and stream belong to a command, and there is none")
	case d.Command == nil:
	case d.Program != "" || d.Args != nil:
		return errors.New("a command has its own program and arguments; take out program and args")
	case len(d.Command) == 0 || d.Command[0] == "" || placeholder().MatchString(d.Command[0]):
		return errors.New("the command must start with a program")
	case !strings.Contains(d.Command[0], "/") && strings.Contains(d.Command[0], " "):
		return errors.New("no shell reads the command, so give each word as an item of the list")
	default:
		program = d.Command[0]
	}
	if strings.Contains(program, "/") && !filepath.IsAbs(program) && !strings.HasPrefix(program, "~/") {
		return fmt.Errorf("%q would be looked for in each repository; give a name on PATH or a whole path", program)
	}
	for i, word := range slices.Concat(d.Command, d.Model, d.Resume) {
		for _, name := range placeholder().FindAllString(word, -1) {
			switch {
			case name[0] == '$' || slices.Contains(valuePlaceholders, name):
			case !slices.Contains(listPlaceholders, name):
				return fmt.Errorf("no placeholder %s; choose from %s", name, strings.Join(slices.Concat(valuePlaceholders, listPlaceholders), ", "))
			case word != name || i >= len(d.Command):
				return fmt.Errorf("%s must be a whole word of the command", name)
			}
		}
	}
	return nil
}

// Template is any agent that takes a prompt on its command line or its standard input. No shell reads its words.
type Template struct {
	Definition
	// Like, if set, reads the output.
	Like Executor
}

// Command fills in the placeholders. What is put in is not looked at again.
func (t Template) Command(task Task, scratch string) (Command, error) {
	command := Command{Input: task.Prompt, Once: t.Resume == nil}
	if t.Like == nil && !command.Once {
		command.Session = cmp.Or(task.Session, newUUID())
	}
	prompt, file := strings.ReplaceAll(task.Prompt, "\x00", ""), filepath.Join(scratch, "prompt.md")
	if strings.HasPrefix(prompt, "-") { // it would be taken for an option
		prompt = " " + prompt
	}
	filled := map[string]string{
		"{prompt}": prompt, "{promptFile}": file, "{dir}": task.Dir, "{model}": task.Model.Name, "{effort}": task.Model.Effort,
		"{session}": cmp.Or(command.Session, task.Session), "{corbel}": task.Corbel,
	}
	used := map[string]bool{}
	for _, word := range t.words(task) {
		command.Argv = append(command.Argv, placeholder().ReplaceAllStringFunc(word, func(name string) string {
			if name[0] == '$' { // a variable, for a program that expands those
				return name
			}
			used[name] = true
			return filled[name]
		}))
	}
	command.Argv[0] = t.Path("")
	if used["{prompt}"] || used["{promptFile}"] {
		command.Input = ""
	}
	if used["{prompt}"] && len(prompt) > maxArgument {
		return command, fmt.Errorf("a prompt of %d KB is too long for an argument; use {promptFile} or standard input", len(prompt)>>10)
	} else if used["{promptFile}"] {
		return command, os.WriteFile(file, []byte(task.Prompt), 0o600)
	}
	return command, nil
}

// words puts each list that applies in its place, or else at the end.
func (t Template) words(task Task) []string {
	words := slices.Clone(t.Definition.Command)
	put := func(name string, list []string, applies bool) {
		if !applies {
			list = nil
		}
		if i := slices.Index(words, name); i >= 0 {
			words = slices.Replace(words, i, i+1, list...)
		} else {
			words = append(words, list...)
		}
	}
	put("{modelArgs}", t.Model, task.Model.Name != "")
	put("{resumeArgs}", t.Resume, task.Session != "")
	return words
}

// Reader takes each line for words of the agent, unless the output is Like a client's.
func (t Template) Reader(task Task, turn *Turn) func([]byte) {
	if t.Like != nil {
		return t.Like.Reader(task, turn)
	}
	return func(line []byte) { turn.Print(string(line)) }
}

// newUUID returns one of version 4, which is the form that clients ask of a session's id.
func newUUID() string {
	var b [16]byte
	rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
