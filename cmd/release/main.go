// Release builds the archives, the Debian packages and their checksums. Run it
// from the root of the repository:
//
//	go run ./cmd/release
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const allTargets = "windows/amd64,windows/arm64,linux/amd64,linux/arm64,darwin/amd64,darwin/arm64"

func main() {
	version := flag.String("version", "", "the release's `version`, such as v1.2.0 (default: from the commit or its tag)")
	out := flag.String("out", "dist", "the `folder` for the results")
	targets := flag.String("targets", allTargets, "the `systems` to build for")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*version, *out, strings.Split(*targets, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func run(version, out string, targets []string) error {
	scratch, err := os.MkdirTemp("", "flatiron-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	r, err := newRelease(version, scratch)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		packages, err := r.packages(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		for _, p := range packages {
			if err := os.WriteFile(filepath.Join(out, p.name), p.data, 0o666); err != nil {
				return err
			}
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(p.data), p.name)
			fmt.Println(filepath.Join(out, p.name))
		}
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

// packages returns the archive for one system, and for Linux a .deb too.
func (r *release) packages(target string) ([]file, error) {
	system, arch, _ := strings.Cut(target, "/")
	path, err := r.build(system, arch)
	if err != nil {
		return nil, err
	}
	program := file{name: filepath.Base(path), executable: true}
	if program.data, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("flatiron_%s_%s_%s", r.version, system, arch)
	contents := under(name, slices.Concat([]file{program, r.manual}, r.documents, under("completion", r.completions)))
	if system == "windows" {
		archive, err := zipOf(contents, r.date)
		return []file{{name: name + ".zip", data: archive}}, err
	}
	archive, err := tarOf(contents, r.date)
	packages := []file{{name: name + ".tar.gz", data: archive}}
	if system != "linux" || err != nil {
		return packages, err
	}
	deb, err := r.deb(program, arch)
	return append(packages, deb), err
}
