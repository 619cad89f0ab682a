#nullable enable
using System;

namespace Tickwire
{
    /// <summary>
    /// A mirror of a live room. It connects, reconnects and sends heartbeats in the background, but changes
    /// only as it is polled.
    /// </summary>
    public sealed unsafe class Client : Mirror
    {
        /// <summary>
        /// Starts to connect to host:port, or to a tcp, tls, udp, quic, ws or wss URL with an optional /room. It
        /// throws if that or an option is malformed. A failure to connect shows in <see cref="Mirror.State"/>.
        /// </summary>
        public Client(string address, ClientOptions? options = null) : base(Connect(address, options ?? new ClientOptions())) { }

        /// <summary>The number of the last command, and of the last whose outcome the mirror shows.</summary>
        public ulong Sent => Info.Sent;
        public ulong Acked => Info.Acked;
        public TimeSpan RoundTripTime => TimeSpan.FromTicks((long)(Info.RoundTripSeconds * TimeSpan.TicksPerSecond));
        public Figures Figures => new Figures(Info);
        /// <summary>The scheme in use, such as "udp", or "tcp" after falling back.</summary>
        public string Transport => Native.Text(Info.Transport);
        /// <summary>Lets its holder play as this player. Keep it private.</summary>
        public string Secret => Native.Text(Info.Secret);

        /// <summary>
        /// Queues a command, and returns its number. The room applies or rejects each once and in order. The
        /// game's each_tick command becomes the player's input instead: give it in each frame, after the poll.
        /// Before the first tick an input does nothing, and any other command throws. A closed client returns 0.
        /// </summary>
        public ulong Send<T>(T command) where T : ICommand
        {
            command.Write(Writer.Start());
            Native.Node* value = Writer.Finish(Memory.Start());
            ulong number = 0;
            int status = Native.tw_send(Handle, Memory.Text(command.CommandName), value, &number);
            if (status != Native.NotReady || !typeof(IInput).IsAssignableFrom(typeof(T))) Native.Check(status);
            EndChange();
            return number;
        }

        /// <summary>Replaces the token for later reconnections.</summary>
        public void SetToken(string token) => Native.Check(Native.tw_set_token(Handle, Memory.Start().Text(token)));

        /// <summary>Closes without leaving, so the room keeps the player for its grace period.</summary>
        public void Disconnect() => Native.Check(Native.tw_disconnect(Handle));

        private static Native.MirrorHandle Connect(string address, ClientOptions options)
        {
            using var memory = new NativeMemory();
            var writer = new ValueWriter();
            options.Join?.Write(writer);
            var given = new Native.Options
            {
                Size = sizeof(Native.Options),
                Name = memory.Text(options.Name),
                Token = memory.Text(options.Token),
                Secret = memory.Text(options.Secret),
                Ca = memory.Text(options.Ca),
                Build = memory.Text(options.Build),
                Join = options.Join != null ? writer.Finish(memory) : null,
                Record = memory.Text(options.Record),
                Overwrite = options.Overwrite ? 1 : 0,
                CloseOnRestart = options.OutlastRestarts ? 0 : 1,
                ReconnectForSeconds = options.ReconnectFor > TimeSpan.Zero ? options.ReconnectFor.TotalSeconds : -1,
                TimeoutSeconds = options.Timeout.TotalSeconds,
                MemoryLimit = options.MemoryLimit,
            };
            Native.Check(Native.tw_connect(memory.Text(address), &given, out Native.MirrorHandle handle));
            return handle;
        }
    }
}
