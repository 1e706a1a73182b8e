package cfamily

import (
	"encoding/json"
	"path"
	"strings"
)

// command is an entry of compile_commands.json.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

// readDatabase reads a compilation database. Its paths are those of the machine that wrote it.
func (b *build) readDatabase(file string) {
	text := b.read(file)
	var commands []command
	if err := json.Unmarshal([]byte(text), &commands); err != nil {
		if text != "" {
			b.Fail(file, err)
		}
		return
	}
	checkout := b.checkoutOf(commands)
	for _, c := range commands {
		find := func(written string) string {
			full := c.absolute(written)
			if !isAbsolute(full) {
				return path.Join(path.Dir(file), full)
			}
			if rest, ok := strings.CutPrefix(full+"/", checkout+"/"); ok {
				return path.Clean(rest)
			}
			return ""
		}
		if c.Arguments == nil {
			c.Arguments = splitCommand(c.Command)
		}
		if source := find(c.File); b.tree.IsFile(source) {
			list := flagFolders(c.Arguments, find)
			if b.declare(path.Dir(source), list, true); !strings.Contains(" "+strings.Join(c.Arguments, " "), " @") { // more flags are in a file
				put(&b.compiled, source, list)
			}
		}
	}
}

func isAbsolute(file string) bool { return path.IsAbs(file) || len(file) > 1 && file[1] == ':' }

func (c command) absolute(written string) string {
	if written = strings.ReplaceAll(written, `\`, "/"); isAbsolute(written) {
		return path.Clean(written)
	}
	return path.Join(strings.ReplaceAll(c.Directory, `\`, "/"), written)
}

// checkoutOf returns where the repository was when it was built: the folder that explains the most files.
func (b *build) checkoutOf(commands []command) (best string) {
	votes := map[string]int{}
	for _, c := range commands {
		file := c.absolute(c.File)
		for i := range file {
			if file[i] == '/' && b.tree.IsFile(file[i+1:]) {
				if votes[file[:i]]++; votes[file[:i]] > votes[best] {
					best = file[:i]
				}
			}
		}
	}
	return best
}

// splitCommand cuts a command into arguments. A backslash escapes only a quote or a
// space, as in commands from Windows it also parts folders.
func splitCommand(command string) (args []string) {
	var arg []byte
	var quote byte
	for i := 0; i < len(command); i++ {
		switch c := command[i]; {
		case c == '\\' && i+1 < len(command) && (command[i+1] == '"' || command[i+1] == ' '):
			i++
			arg = append(arg, command[i])
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c <= ' ':
			if len(arg) > 0 {
				args, arg = append(args, string(arg)), arg[:0]
			}
		default:
			arg = append(arg, c)
		}
	}
	return append(args, string(arg))
}
