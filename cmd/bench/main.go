// Command bench times the flatiron command beside its peers, on inputs that it
// generates, and checks every output. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	b := &bench{inputs: make(map[string]*input)}
	flag.StringVar(&b.flatiron, "flatiron", "", "the binary to time (default: build ./cmd/flatiron)")
	flag.IntVar(&b.megabytes, "mb", 200, "the size of the headline inputs, in MB; other jobs get half or a twentieth")
	flag.IntVar(&b.runs, "runs", 5, "how often to run each command; the quickest run counts")
	only := flag.String("only", "", "a regular expression for the jobs to run, matched against TABLE/JOB")
	avx512 := flag.Bool("avx512", false, "let flatiron use AVX-512, which most machines lack")
	flag.Parse()
	if !*avx512 && runtime.GOARCH == "amd64" {
		if err := os.Setenv("GODEBUG", "cpu.avx512bw=off"); err != nil {
			return err
		}
	}

	var err error
	if b.only, err = regexp.Compile(*only); err != nil {
		return err
	}
	if b.folder, err = os.MkdirTemp("", "flatiron-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.folder)
	if b.flatiron == "" {
		b.flatiron = filepath.Join(b.folder, "flatiron")
		if out, err := exec.Command("go", "build", "-o", b.flatiron, "./cmd/flatiron").CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, out)
		}
	}
	if !onPath("taskset") {
		fmt.Println("taskset is not on PATH, so no run is held to one core.")
	}
	if !onPath("xsv") {
		fmt.Println("xsv is not on PATH, so ratios to it are left out.")
	}
	fmt.Printf("%s, %s/%s, %d cores; the quickest of %d runs\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	for _, t := range b.tables() {
		err = errors.Join(err, b.print(t))
	}
	return err
}

type bench struct {
	flatiron, folder string
	megabytes, runs  int
	only             *regexp.Regexp
	inputs           map[string]*input
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}
