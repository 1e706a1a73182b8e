package manifest

import (
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/modfile"
)

func anyVersion(_, version string) (string, error) { return version, nil }

// readGoMod leaves out indirect requirements, which the module's own code does not import.
func readGoMod(m *Manifest, text string) error {
	m.Name = modfile.ModulePath([]byte(text))
	file, err := modfile.Parse("go.mod", []byte(text), anyVersion)
	if err != nil {
		return firstError(err)
	}
	for _, r := range file.Require {
		if !r.Indirect {
			local := slices.ContainsFunc(file.Replace, func(to *modfile.Replace) bool {
				return to.Old.Path == r.Mod.Path && modfile.IsDirectoryPath(to.New.Path)
			})
			m.Dependencies = append(m.Dependencies, Dependency{Name: r.Mod.Path, Version: r.Mod.Version, Local: local, Line: int32(r.Syntax.Start.Line)})
		}
	}
	return nil
}

func readGoWork(m *Manifest, text string) error {
	file, err := modfile.ParseWork("go.work", []byte(text), anyVersion)
	if err != nil {
		return firstError(err)
	}
	for _, use := range file.Use {
		m.Members = append(m.Members, Item{"", use.Path, int32(use.Syntax.Start.Line)})
	}
	return nil
}

func firstError(err error) error {
	if list, ok := errors.AsType[modfile.ErrorList](err); ok && len(list) > 0 {
		return fmt.Errorf("line %d: %w", list[0].Pos.Line, list[0].Err)
	}
	return err
}
