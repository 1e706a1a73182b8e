package cfamily

import (
	"strings"
	"sync"

	"corbel/engine/lang"
)

// isSystem reports whether a header comes with the compiler or the operating system.
func isSystem(header string) bool {
	header = strings.ToLower(header)
	if folder, _, ok := strings.Cut(header, "/"); ok {
		return cNames()[folder+"/"] && (strings.HasSuffix(header, ".h") || !strings.Contains(header, "."))
	}
	stem, isC := strings.CutSuffix(header, ".h")
	if isC {
		return cNames()[stem] || strings.HasSuffix(stem, "intrin")
	}
	return cppNames()[header] || strings.HasPrefix(header, "c") && cNames()[header[1:]]
}

var (
	cNames   = sync.OnceValue(func() map[string]bool { return lang.Words(cHeaders) })
	cppNames = sync.OnceValue(func() map[string]bool { return lang.Words(cppHeaders) })
)

// cHeaders lists, without their ".h", those of ISO C, POSIX, common C libraries and compilers, and Windows; then folders.
const cHeaders = `
assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic stdbit stdbool
stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype

aio cpio dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl monetary mqueue ndbm netdb nl_types poll
pthread pwd regex sched search semaphore spawn strings stropts syslog tar termios ulimit unistd utime utmpx wordexp

alloca arm_acle arm_neon arm_sve availabilitymacros byteswap cpuid cxxabi elf err execinfo features fts getopt ifaddrs kstat kvm libproc
libutil link malloc memory mntent paths pthread_np pty resolv syscall sysexits targetconditionals ucontext unwind utmp

aclapi bcrypt conio crtdbg dbghelp direct io iphlpapi mswsock ntstatus objbase process psapi sddl shellapi shlobj shlwapi tchar tlhelp32
userenv winbase wincrypt windef windows winerror winioctl winnt winsock winsock2 winternl winuser ws2ipdef ws2tcpip

arpa/ asm/ bits/ corefoundation/ dispatch/ experimental/ ext/ libkern/ linux/ mach/ mach-o/ machine/ net/ netinet/ netinet6/ netpacket/
sanitizer/ sys/ tr1/`

const cppHeaders = `
algorithm any array atomic barrier bit bitset charconv chrono codecvt compare complex concepts condition_variable coroutine deque exception
execution expected filesystem flat_map flat_set format forward_list fstream functional future generator initializer_list iomanip ios iosfwd
iostream istream iterator latch limits list locale map mdspan memory memory_resource mutex new numbers numeric optional ostream print queue
random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span spanstream sstream stack stacktrace stdexcept
stdfloat stop_token streambuf string string_view strstream syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map
unordered_set utility valarray variant vector version`
