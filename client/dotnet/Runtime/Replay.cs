#nullable enable
using System;

namespace Tickwire
{
    /// <summary>A mirror of a recording. It is empty until it is first polled or moved.</summary>
    public sealed unsafe class Replay : Mirror
    {
        /// <summary>
        /// With a player, it shows only what that one was sent. Throws if the file is no recording, or lacks the
        /// player. The memory limit is as in <see cref="ClientOptions"/>.
        /// </summary>
        public Replay(string file, string? player = null, ulong memoryLimit = 0) : base(Open(file, player, memoryLimit)) { }

        /// <summary>Like <see cref="Mirror.Poll"/>, by the caller's own clock.</summary>
        public bool Advance(TimeSpan elapsed)
        {
            EndMove(Native.tw_advance(BeginMove(), elapsed.TotalSeconds));
            return IsOpen;
        }

        private static Native.MirrorHandle Open(string file, string? player, ulong memoryLimit)
        {
            using var memory = new NativeMemory();
            var given = new Native.Options { Size = sizeof(Native.Options), Name = memory.Text(player), MemoryLimit = memoryLimit };
            Native.Check(Native.tw_open_replay(memory.Text(file), &given, out Native.MirrorHandle handle));
            return handle;
        }
    }
}
