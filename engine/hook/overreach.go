package hook

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/git"
	"corbel/engine/inventory/shell"
)

// Overreach says why an agent must leave an action to a person, or returns "". It needs
// no index. deciding has the commands of corbel that are a person's.
func Overreach(repo git.Repo, e Event, deciding []string) string {
	if e.Kind != Before {
		return ""
	}
	for _, name := range pathsOf(e.Edits) {
		if below(repo.StateDir(), e.Locate(name)) != "" {
			return "corbel refused this edit: " + repo.StateDir() + " holds its records of runs and decisions, which only corbel writes."
		}
	}
	if name := decidingIn(e.Command, deciding, maxNesting); name != "" {
		return fmt.Sprintf("corbel refused this command: `corbel %s` is a person's decision. Ask them to run it in their own terminal, or go on without it.", name)
	}
	return ""
}

// launchers run a command that is among their arguments.
var launchers = strings.Fields("sh bash zsh dash env sudo doas command exec eval time timeout nice nohup setsid stdbuf xargs script unbuffer expect tmux screen")

const maxNesting = 4

// decidingIn returns the first of the deciding commands that a script runs, or "".
func decidingIn(script string, deciding []string, depth int) string {
	if depth == 0 || !strings.Contains(script, "corbel") {
		return ""
	}
	steps, _ := shell.Steps(script)
	for _, step := range steps {
		launches := slices.Contains(launchers, path.Base(step.Argv[0]))
		for i, word := range step.Argv {
			if strings.TrimSuffix(path.Base(word), ".exe") == "corbel" {
				if name := decidingOf(step.Argv[i+1:], deciding, depth); name != "" {
					return name
				}
			} else if launches && strings.Contains(word, " ") {
				if name := decidingIn(word, deciding, depth-1); name != "" {
					return name
				}
			}
			if !launches {
				break
			}
		}
	}
	return ""
}

// decidingOf is decidingIn for the arguments of corbel.
func decidingOf(args, deciding []string, depth int) string {
	name := commandOf(args)
	if slices.Contains(deciding, name) {
		return name
	} else if end := slices.Index(args, "--"); name == "verify" && end >= 0 { // it runs what follows
		return decidingIn(strings.Join(args[end+1:], " "), deciding, depth-1)
	} else if at := slices.Index(args, name); name != "" && at >= 0 { // it may have a person's subcommand
		if name += " " + commandOf(args[at+1:]); slices.Contains(deciding, name) {
			return name
		}
	}
	return ""
}

// Unhook is what commandOf calls an init that takes the hooks out.
const Unhook = "init --hooks=false"

// commandOf returns the command that corbel's arguments name, unless they only ask for help or for a dry run.
func commandOf(args []string) string {
	own := args
	if end := slices.Index(args, "--"); end >= 0 {
		own = args[:end]
	}
	if switchOf(own, false, "--help", "-h") || switchOf(own, false, "--dry-run") {
		return ""
	}
	if slices.Contains(own, "init") && !switchOf(own, true, "--hooks") {
		return Unhook
	}
	for i := 0; i < len(args); i++ {
		if args[i] == "-C" || args[i] == "--directory" {
			i++
		} else if !strings.HasPrefix(args[i], "-") {
			return args[i]
		}
	}
	return ""
}

// switchOf returns the value of a flag that is on or off. Its last mention counts.
func switchOf(args []string, usual bool, names ...string) bool {
	for _, arg := range slices.Backward(args) {
		if name, value, given := strings.Cut(arg, "="); slices.Contains(names, name) {
			on, _ := strconv.ParseBool(value) // what is no boolean fails the command anyway
			return on || !given
		}
	}
	return usual
}
