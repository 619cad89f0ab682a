#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwire
{
    public enum ClientState
    {
        /// <summary>No tick has arrived yet.</summary>
        Connecting,
        Connected,
        /// <summary>The connection was lost. The mirror keeps its last tick, and commands wait.</summary>
        Reconnecting,
        /// <summary>A client is closed for good, and a replay while it is at its end.</summary>
        Closed,
    }

    /// <summary>Why a connection ended, as tickwire::CloseCode says. Later servers may send more.</summary>
    public enum CloseCode
    {
        Unreachable = -1,
        Finished = 1, Stopped, Restarting, Failed, Refused, Protocol, Idle, Expired, Replaced, Kicked, Left, Busy,
    }

    public sealed class CloseReason
    {
        internal CloseReason(CloseCode code, string text, string cause) => (Code, Text, Cause) = (code, text, cause);

        public CloseCode Code { get; }
        /// <summary>For a person. With <see cref="CloseCode.Finished"/> it is the game's result.</summary>
        public string Text { get; }
        /// <summary>For a program: the server's name for the check that failed, such as token_expired.</summary>
        public string Cause { get; }

        public override string ToString() => $"{Code}: {Text}";
    }

    /// <summary>Why an entity has left a mirror.</summary>
    public enum Removal
    {
        Destroyed,
        /// <summary>It may live on, but this client no longer sees it.</summary>
        OutOfView,
    }

    /// <summary>What to tune a fast game by. The counts are since the client was made.</summary>
    public readonly struct Figures
    {
        private readonly Native.Info info;

        internal Figures(in Native.Info info) => this.info = info;

        /// <summary>How often the room's state has changed what was predicted.</summary>
        public ulong Corrections => info.Corrections;
        /// <summary>How often it has predicted afresh, the ticks that it ran again in all, and the most at once.</summary>
        public ulong Rollbacks => info.Rollbacks;
        public ulong ReplayedTicks => info.ReplayedTicks;
        public ulong DeepestRollback => info.DeepestRollback;
        /// <summary>The ticks for which the room had to repeat an input, and the inputs in its buffer now.</summary>
        public ulong StarvedInputs => info.StarvedInputs;
        public ulong BufferedInputs => info.BufferedInputs;
        /// <summary>How far smooth columns are meant to be behind the ticks that arrive.</summary>
        public TimeSpan RenderDelay => TimeSpan.FromTicks((long)(info.RenderDelaySeconds * TimeSpan.TicksPerSecond));
    }

    /// <summary>The room went back to an earlier state, after a crash, and the mirror was replaced.</summary>
    public sealed class Rollback
    {
        internal Rollback(Value value)
        {
            FromTick = value["from_tick"].AsUInt64();
            ToTick = value["to_tick"].AsUInt64();
            LostCommands = value["lost_commands"].AsList(number => number.AsUInt64());
        }

        public ulong FromTick { get; }
        public ulong ToTick { get; }
        /// <summary>The numbers of the commands that the room does not have. None is sent again.</summary>
        public IReadOnlyList<ulong> LostCommands { get; }
    }
}
