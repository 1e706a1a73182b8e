package shelf

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/store"
)

// One reads a single record as an Agent, and no others, which suits a caller that is short of time. The set is empty if there is none.
func One[R Record](tx *store.Tx, s *index.Snapshot, id string) (*Set[R], error) {
	var none R
	r := &rack[R]{folder: none.Folder(), gate: s.Gate, shared: map[string]*Entry[R]{}, local: map[string]*Entry[R]{}}
	var err error
	if r.shadows, err = shadowsOf(s.Repo, r.folder); err != nil {
		return nil, err
	}
	var local stored
	if found, err := tx.Get(localKey(r.folder, id), &local); err != nil {
		return nil, err
	} else if name := localPath(r.folder, id); found {
		r.local[name] = parse[R](name, []byte(local.Text), Local)
	}
	dir := path.Join(store.Dir, r.folder)
	root, err := openFolder(s.Repo.Root, dir)
	if err != nil {
		return nil, err
	} else if root == nil {
		return r.gather(Agent), nil
	}
	defer root.Close()
	info, err := root.Lstat(id + ".md")
	if err != nil { // its name may have capitals
		files, _ := fs.ReadDir(root.FS(), ".")
		if i := slices.IndexFunc(files, func(f fs.DirEntry) bool { return strings.EqualFold(f.Name(), id+".md") }); i >= 0 {
			info, err = files[i].Info()
		}
	}
	if err == nil {
		name := path.Join(dir, info.Name())
		r.shared[name] = readFile[R](root, name, info, Shared, nil)
	}
	return r.gather(Agent), nil
}
