"""The methods of the standard types that structs often embed.

A promoted method hides those of the same name that are embedded more deeply. Without its name, a
call would be bound to one of the project's that it never runs.
"""

from functools import cache

_METHODS = """
    bufio.ReadWriter: Available AvailableBuffer Discard Flush Peek Read ReadByte ReadBytes
        ReadFrom ReadLine ReadRune ReadSlice ReadString UnreadByte UnreadRune Write WriteByte
        WriteRune WriteString WriteTo
    bufio.Reader: Buffered Discard Peek Read ReadByte ReadBytes ReadLine ReadRune ReadSlice
        ReadString Reset Size UnreadByte UnreadRune WriteTo
    bufio.Scanner: Buffer Bytes Err Scan Split Text
    bufio.Writer: Available AvailableBuffer Buffered Flush ReadFrom Reset Size Write WriteByte
        WriteRune WriteString
    bytes.Buffer: Available AvailableBuffer Bytes Cap Grow Len Next Peek Read ReadByte ReadBytes
        ReadFrom ReadRune ReadString Reset String Truncate UnreadByte UnreadRune Write WriteByte
        WriteRune WriteString WriteTo
    bytes.Reader: Len Read ReadAt ReadByte ReadRune Reset Seek Size UnreadByte UnreadRune
        WriteTo
    container/list.List: Back Front Init InsertAfter InsertBefore Len MoveAfter MoveBefore
        MoveToBack MoveToFront PushBack PushBackList PushFront PushFrontList Remove
    context.Context: Deadline Done Err Value
    crypto/tls.Conn: Close CloseWrite ConnectionState Handshake HandshakeContext LocalAddr
        NetConn OCSPResponse Read RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline
        VerifyHostname Write
    database/sql.Conn: BeginTx Close ExecContext PingContext PrepareContext QueryContext
        QueryRowContext Raw
    database/sql.DB: Begin BeginTx Close Conn Driver Exec ExecContext Ping PingContext Prepare
        PrepareContext Query QueryContext QueryRow QueryRowContext SetConnMaxIdleTime
        SetConnMaxLifetime SetMaxIdleConns SetMaxOpenConns Stats
    database/sql.Rows: Close ColumnTypes Columns Err Next NextResultSet Scan
    database/sql.Stmt: Close Exec ExecContext Query QueryContext QueryRow QueryRowContext
    database/sql.Tx: Commit Exec ExecContext Prepare PrepareContext Query QueryContext QueryRow
        QueryRowContext Rollback Stmt StmtContext
    encoding/json.Decoder: Buffered Decode DisallowUnknownFields InputOffset More Token
        UseNumber
    encoding/json.Encoder: Encode SetEscapeHTML SetIndent
    hash.Hash: BlockSize Reset Size Sum Write
    io/fs.FS: Open
    io/fs.File: Close Read Stat
    io/fs.FileInfo: IsDir ModTime Mode Name Size Sys
    log.Logger: Fatal Fatalf Fatalln Flags Output Panic Panicf Panicln Prefix Print Printf
        Println SetFlags SetOutput SetPrefix Writer
    log/slog.Handler: Enabled Handle WithAttrs WithGroup
    log/slog.Logger: Debug DebugContext Enabled Error ErrorContext Handler Info InfoContext Log
        LogAttrs Warn WarnContext With WithGroup
    net.Conn: Close LocalAddr Read RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline Write
    net.TCPConn: Close CloseRead CloseWrite File LocalAddr MultipathTCP Read ReadFrom RemoteAddr
        SetDeadline SetKeepAlive SetKeepAliveConfig SetKeepAlivePeriod SetLinger SetNoDelay
        SetReadBuffer SetReadDeadline SetWriteBuffer SetWriteDeadline SyscallConn Write WriteTo
    net/http.Client: CloseIdleConnections Do Get Head Post PostForm
    net/http.Handler: ServeHTTP
    net/http.Request: AddCookie BasicAuth Clone Context Cookie Cookies CookiesNamed FormFile
        FormValue MultipartReader ParseForm ParseMultipartForm PathValue PostFormValue
        ProtoAtLeast Referer SetBasicAuth SetPathValue UserAgent WithContext Write WriteProxy
    net/http.ResponseWriter: Header Write WriteHeader
    net/http.RoundTripper: RoundTrip
    net/http.ServeMux: Handle HandleFunc Handler ServeHTTP
    net/http.Server: Close ListenAndServe ListenAndServeTLS RegisterOnShutdown Serve ServeTLS
        SetKeepAlivesEnabled Shutdown
    net/http.Transport: CancelRequest Clone CloseIdleConnections NewClientConn RegisterProtocol
        RoundTrip
    net/http/httptest.Server: Certificate Client Close CloseClientConnections Start StartTLS
    net/url.URL: AppendBinary EscapedFragment EscapedPath Hostname IsAbs JoinPath MarshalBinary
        Parse Port Query Redacted RequestURI ResolveReference String UnmarshalBinary
    os.File: Chdir Chmod Chown Close Fd Name Read ReadAt ReadDir ReadFrom Readdir Readdirnames
        Seek SetDeadline SetReadDeadline SetWriteDeadline Stat Sync SyscallConn Truncate Write
        WriteAt WriteString WriteTo
    os/exec.Cmd: CombinedOutput Environ Output Run Start StderrPipe StdinPipe StdoutPipe String
        Wait
    strings.Builder: Cap Grow Len Reset String Write WriteByte WriteRune WriteString
    strings.Reader: Len Read ReadAt ReadByte ReadRune Reset Seek Size UnreadByte UnreadRune
        WriteTo
    sync.Cond: Broadcast Signal Wait
    sync.Locker: Lock Unlock
    sync.Map: Clear CompareAndDelete CompareAndSwap Delete Load LoadAndDelete LoadOrStore Range
        Store Swap
    sync.Mutex: Lock TryLock Unlock
    sync.Once: Do
    sync.Pool: Get Put
    sync.RWMutex: Lock RLock RLocker RUnlock TryLock TryRLock Unlock
    sync.WaitGroup: Add Done Go Wait
    sync/atomic.Value: CompareAndSwap Load Store Swap
    testing.T: ArtifactDir Attr Chdir Cleanup Context Deadline Error Errorf Fail FailNow Failed
        Fatal Fatalf Helper Log Logf Name Output Parallel Run Setenv Skip SkipNow Skipf Skipped
        TempDir
    time.Ticker: Reset Stop
    time.Time: Add AddDate After AppendBinary AppendFormat AppendText Before Clock Compare Date
        Day Equal Format GoString GobDecode GobEncode Hour ISOWeek In IsDST IsZero Local
        Location MarshalBinary MarshalJSON MarshalText Minute Month Nanosecond Round Second
        String Sub Truncate UTC Unix UnixMicro UnixMilli UnixNano UnmarshalBinary UnmarshalJSON
        UnmarshalText Weekday Year YearDay Zone ZoneBounds
    time.Timer: Reset Stop
"""


def standard_methods(package: str, name: str) -> frozenset[str]:
    """The methods of a type, by its import path and its name; none for one that is not listed."""
    return frozenset(_by_type().get(f"{package}.{name}:", ()))


@cache
def _by_type() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    methods: list[str] = []
    for word in _METHODS.split():
        if word.endswith(":"):
            methods = found[word] = []
        else:
            methods.append(word)
    return found
