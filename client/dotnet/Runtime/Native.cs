#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Tickwire
{
    /// <summary>tickwire.h, member for member.</summary>
    internal static unsafe class Native
    {
        private const string Library = "tickwire";
        private const CallingConvention C = CallingConvention.Cdecl;

        public const int Ok = 0, None = 1, Ended = 2, TooSmall = -2, NotReady = -3, Failed = -4;
        public const uint Smooth = 1;

        public enum NoticeKind
        {
            Created = 1, Destroyed, OutOfView, Set, Unset, Tagged, Untagged, Related, Unrelated,
            Event, Rejected, Skipped, RolledBack, Desynced,
        }

        public enum Storage
        {
            Bool = 1, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float, Double,
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Node
        {
            public ValueKind Kind;
            public uint Count;
            public byte* Name;
            public byte** FormerNames;
            public long Integer;
            public double Real;
            public byte* Text;
            public Node* Items;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Options
        {
            public nint Size;
            public byte* Name, Token, Secret, Ca, Build;
            public Node* Join;
            public byte* Record;
            public int Overwrite, CloseOnRestart;
            public double ReconnectForSeconds, TimeoutSeconds;
            public ulong MemoryLimit;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Info
        {
            public nint Size;
            public ClientState State;
            public uint Player;
            public ulong Entity, Tick;
            public double TickRate, RenderTime, RoundTripSeconds;
            public ulong Sent, Acked, FirstTick, LastTick;
            public uint Stride;
            public CloseCode CloseCode;
            public byte* CloseText, CloseCause, RoomName, Transport, Secret, Problems;
            public ulong Corrections, Rollbacks, ReplayedTicks, DeepestRollback, StarvedInputs, BufferedInputs;
            public double RenderDelaySeconds;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Notice
        {
            public nint Size;
            public NoticeKind Kind;
            public ulong Tick, Entity, Target;
            public byte* Name;
            public byte** FormerNames;
            public Node* Value;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Field
        {
            public byte* Name;
            public Storage Type;
            public nint Offset;
            public Node* Enumerators;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Layout
        {
            public nint Size, RowSize;
            public Field* Fields;
            public nint FieldCount, FieldSize;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct StepInfo
        {
            public nint Size;
            public void** Rows;
            public void* Input, Previous;
            public double Seconds;
            public ulong Tick;
            public int Replayed;
        }

        [StructLayout(LayoutKind.Sequential)]
        public struct Prediction
        {
            public nint Size;
            public byte* Input;
            public Layout* InputLayout;
            public byte** Components;
            public Layout** Layouts;
            public nint Count;
            public IntPtr Predictor, User;
            public double SmoothingSeconds;
        }

        [UnmanagedFunctionPointer(C)]
        public delegate void Predictor(StepInfo* step, IntPtr user);

        /// <summary>Closes its mirror if the program forgets to.</summary>
        public sealed class MirrorHandle : SafeHandle
        {
            public MirrorHandle() : base(IntPtr.Zero, true) { }
            public override bool IsInvalid => handle == IntPtr.Zero;
            protected override bool ReleaseHandle() => tw_close(handle) == Ok;
        }

        /// <summary>Returns the status, unless it is an error.</summary>
        public static int Check(int status) => status >= 0 ? status : throw LastError();

        public static TickwireException LastError() => new TickwireException(Text(tw_error()));

        public static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text[length] != 0) length++;
            return new ReadOnlySpan<byte>(text, length);
        }

        public static string Text(byte* text) => Encoding.UTF8.GetString(Bytes(text));

        /// <summary>Compares text with UTF-8, and allocates nothing.</summary>
        public static bool Equal(byte* utf8, string text)
        {
            int most = Encoding.UTF8.GetMaxByteCount(text.Length);
            Span<byte> encoded = most <= 1024 ? stackalloc byte[most] : new byte[most];
            return Bytes(utf8).SequenceEqual(encoded.Slice(0, Encoding.UTF8.GetBytes(text, encoded)));
        }

        [DllImport(Library, CallingConvention = C)]
        public static extern byte* tw_error();
        [DllImport(Library, CallingConvention = C)]
        public static extern Node* tw_member(Node* value, byte* name);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_connect(byte* address, Options* options, out MirrorHandle mirror);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_open_replay(byte* file, Options* options, out MirrorHandle mirror);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_close(IntPtr mirror);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_disconnect(MirrorHandle mirror);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_set_token(MirrorHandle mirror, byte* token);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_poll(MirrorHandle mirror, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_step(MirrorHandle mirror, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_advance(MirrorHandle mirror, double seconds);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_seek(MirrorHandle mirror, ulong tick);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_pause(MirrorHandle mirror, int paused);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_set_speed(MirrorHandle mirror, double speed);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_get_info(MirrorHandle mirror, Info* info);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_schema(MirrorHandle mirror, Node** schema);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_entities(MirrorHandle mirror, Node* tag, EntityId* entities, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_find(MirrorHandle mirror, Node* uid, EntityId* entity);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_get(MirrorHandle mirror, ulong entity, byte* component, Node** value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_has_tag(MirrorHandle mirror, ulong entity, Node* tag);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_targets(MirrorHandle mirror, ulong entity, Node* relation, EntityId* targets, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_describe(MirrorHandle mirror, ulong entity, Node** value);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_next(MirrorHandle mirror, Notice* notice);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_watch(MirrorHandle mirror, byte* type);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_send(MirrorHandle mirror, byte* command, Node* value, ulong* number);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_column_open(MirrorHandle mirror, byte* component, Layout* layout, uint flags, IntPtr* column);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_column_close(IntPtr column);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_column_read(IntPtr column, EntityId* entities, void* rows, nint capacity, nint* count);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_column_get(IntPtr column, ulong entity, void* row);
        [DllImport(Library, CallingConvention = C)]
        public static extern int tw_predict(MirrorHandle mirror, Prediction* prediction);
    }
}
