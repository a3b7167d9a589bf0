package batch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// maxLinks stops a loop of symbolic links.
const maxLinks = 40

// A resolver finds the real path of a file that need not exist yet. It remembers folders.
type resolver map[string]string

func (r resolver) resolve(path string) string {
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder = r.folder(folder)
		path = filepath.Join(folder, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = target; !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return path
}

func (r resolver) folder(path string) string {
	if known, ok := r[path]; ok {
		return known
	}
	resolved, err := filepath.EvalSymlinks(path)
	switch clean := filepath.Clean(path); {
	case err != nil && filepath.Dir(clean) != clean:
		resolved = filepath.Join(r.folder(filepath.Dir(clean)), filepath.Base(clean))
	case err != nil:
		resolved = clean
	case !filepath.IsAbs(resolved):
		if absolute, err := filepath.Abs(resolved); err == nil {
			resolved = r.folder(absolute)
		}
	}
	r[path] = resolved
	return resolved
}

// key is equal for two paths of one file.
func (r resolver) key(path string) string {
	if namesIgnoreCase {
		return strings.ToLower(r.resolve(path))
	}
	return r.resolve(path)
}

func (r resolver) same(a, b string) bool { return r.key(a) == r.key(b) }

func (r resolver) within(path, folder string) bool {
	relative, err := filepath.Rel(r.key(folder), r.key(path))
	return folder != "" && err == nil && filepath.IsLocal(relative)
}

const namesIgnoreCase = runtime.GOOS == "windows" || runtime.GOOS == "darwin"

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func hasAnySuffix(name string, suffixes ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// stem drops a name's extension, and that of its compression.
func stem(name string) string {
	name = Uncompressed(name)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

func endsInSeparator(name string) bool { return name != "" && os.IsPathSeparator(name[len(name)-1]) }

func isSameFile(f *os.File, info fs.FileInfo) bool {
	opened, err := f.Stat()
	return err == nil && os.SameFile(opened, info)
}

func isRegular(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode().IsRegular()
}
