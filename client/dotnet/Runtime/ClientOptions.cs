#nullable enable
using System;

namespace Tickwire
{
    public sealed class ClientOptions
    {
        /// <summary>With a name the client joins as a player. Without one it is a spectator.</summary>
        public string? Name { get; set; }
        /// <summary>For a server that has a key.</summary>
        public string? Token { get; set; }
        /// <summary>An earlier client's <see cref="Client.Secret"/>, to resume as its player.</summary>
        public string? Secret { get; set; }
        /// <summary>A PEM file of the authorities to trust, in place of the system's.</summary>
        public string? Ca { get; set; }
        /// <summary>The build that the client says that it is, for a game that checks that.</summary>
        public string? Build { get; set; }
        public IJoinData? Join { get; set; }
        /// <summary>A file in which to record. An existing one is refused unless it is to be overwritten.</summary>
        public string? Record { get; set; }
        public bool Overwrite { get; set; }
        /// <summary>How long to keep trying after a connection is lost; zero gives up at once.</summary>
        public TimeSpan ReconnectFor { get; set; } = TimeSpan.FromSeconds(30);
        /// <summary>Whether to try again, too, when the server stops with its room saved.</summary>
        public bool OutlastRestarts { get; set; } = true;
        /// <summary>A server that is silent for this long counts as lost.</summary>
        public TimeSpan Timeout { get; set; } = TimeSpan.FromSeconds(10);
        /// <summary>A server whose stream needs more bytes of memory than this is left. 0 means 2 GiB.</summary>
        public ulong MemoryLimit { get; set; }
    }
}
