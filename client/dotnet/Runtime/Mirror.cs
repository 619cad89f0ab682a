#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Threading;

namespace Tickwire
{
    /// <summary>
    /// A read-only copy of a room, which only ever shows whole ticks. Use it from one thread at a time.
    /// </summary>
    /// <remarks>
    /// Its hooks run at the end of the call that applied the ticks, in the order in which things happened. So
    /// they see the newest state. If one throws, that call goes on with all else that happened, and then rethrows.
    /// </remarks>
    public abstract unsafe class Mirror : IDisposable
    {
        private readonly TypedHooks eventHooks = new TypedHooks();
        private readonly TypedHooks changeHooks = new TypedHooks();
        private readonly ValueLease values;
        private readonly ValueLease notices;
        private ExceptionDispatchInfo? thrown;
        private ClientState reported;
        private bool runsHooks;

        private protected Mirror(Native.MirrorHandle handle)
        {
            Handle = handle;
            values = new ValueLease(handle);
            notices = new ValueLease(handle);
        }

        public event Action<EntityId>? Created;
        public event Action<EntityId, Removal>? Removed;
        /// <summary>The flag says whether the entity now has the tag.</summary>
        public event Action<EntityId, Key, bool>? TagChanged;
        /// <summary>The origin, the relation's tag, its target, and whether it is now there.</summary>
        public event Action<EntityId, Key, EntityId, bool>? RelationChanged;
        /// <summary>The number of a command that the room answered with no, and its reason.</summary>
        public event Action<ulong, string>? Rejected;
        /// <summary>The mirror jumped ahead. These are the first and last tick whose events it missed.</summary>
        public event Action<ulong, ulong>? Skipped;
        public event Action<Rollback>? RolledBack;
        /// <summary>The mirror was found to differ from the room, and mends itself.</summary>
        public event Action<string>? Desynced;
        public event Action<ClientState>? StateChanged;

        public ClientState State => Info.State;
        /// <summary>Null until it is closed, and for a recording that was cut short.</summary>
        public CloseReason? CloseReason =>
            Info is var info && info.CloseCode != 0
                ? new CloseReason(info.CloseCode, Native.Text(info.CloseText), Native.Text(info.CloseCause))
                : null;
        public ulong Tick => Info.Tick;
        public double TickRate => Info.TickRate;
        /// <summary>How many ticks the last delta covered. It is 1 unless the room thins them.</summary>
        public uint Stride => Info.Stride;
        /// <summary>The time, in ticks, that smooth columns show.</summary>
        public double RenderTime => Info.RenderTime;
        /// <summary>In an event's hook: the tick in which that was sent.</summary>
        public ulong EventTick { get; private set; }
        /// <summary>The player's number, or 0 for a spectator.</summary>
        public uint Player => Info.Player;
        /// <summary>The player's own entity, or the null id while the mirror lacks it.</summary>
        public EntityId Entity => new EntityId(Info.Entity);
        public string RoomName => Native.Text(Info.RoomName);
        /// <summary>The ends of a recording, in a file or on a server. Both are 0 for a live room.</summary>
        public (ulong First, ulong Last) RecordedTicks => (Info.FirstTick, Info.LastTick);
        /// <summary>A line for each damaged stretch of a file, or for why a client's recording has stopped.</summary>
        public string[] Problems => Native.Text(Info.Problems).Split('\n', StringSplitOptions.RemoveEmptyEntries);

        internal Native.MirrorHandle Handle { get; }
        internal NativeMemory Memory { get; } = new NativeMemory();
        internal List<IDisposable> Columns { get; } = new List<IDisposable>();
        internal PredictorCall? PredictorCall { get; set; }
        /// <summary>Counts the calls that may have changed a column.</summary>
        internal long Changes { get; private set; }
        private protected ValueWriter Writer { get; } = new ValueWriter();

        private protected bool IsOpen => reported != ClientState.Closed;

        private protected Native.Info Info
        {
            get
            {
                var info = new Native.Info { Size = sizeof(Native.Info) };
                Native.Check(Native.tw_get_info(Handle, &info));
                return info;
            }
        }

        /// <summary>Applies the ticks that are due. It never blocks, and returns false once it is closed.</summary>
        public bool Poll() => Wait(TimeSpan.Zero);

        /// <summary>Like <see cref="Poll"/>, but first waits for a tick or a change of state.</summary>
        public bool Wait(TimeSpan timeout)
        {
            EndMove(Native.tw_poll(BeginMove(), Seconds(timeout)));
            return IsOpen;
        }

        /// <summary>Applies one tick at most, and says whether it did. In a replay that is the next, due or not.</summary>
        public bool Step(TimeSpan timeout = default) => EndMove(Native.tw_step(BeginMove(), Seconds(timeout))) == Native.Ok;

        /// <summary>These three steer a recording, in a file or on a server. A live room ignores them.</summary>
        public void Seek(ulong tick) => EndMove(Native.tw_seek(BeginMove(), tick));
        public void Pause(bool paused = true) => Native.Check(Native.tw_pause(Handle, paused ? 1 : 0));
        public void SetSpeed(double speed) => Native.Check(Native.tw_set_speed(Handle, speed));

        /// <summary>
        /// Opens a column, to keep. A smooth one shows what to draw: its numbers glide, and follow the prediction.
        /// A name is for a named component, as JSON writes it after the colon.
        /// </summary>
        public Column<T> OpenColumn<T>(bool smooth = false, string? name = null) where T : unmanaged, IComponent, IFlat =>
            new Column<T>(this, name, smooth);

        /// <summary>A component that the entity has or inherits. Throws before the first tick.</summary>
        public bool TryGet<T>(EntityId entity, out T component, string? name = null) where T : IComponent, new()
        {
            Native.Node* found;
            int status = Native.Check(Native.tw_get(values.Renew(), entity.Value, Memory.Start().Text(Sample<T>().ComponentName, name), &found));
            component = status == Native.Ok ? new Value(found, values).As<T>() : default!;
            return status == Native.Ok;
        }

        /// <summary>The same, but it throws if there is none.</summary>
        public T Get<T>(EntityId entity, string? name = null) where T : IComponent, new() =>
            TryGet(entity, out T component, name)
                ? component
                : throw new TickwireException($"entity {entity} has no component {Sample<T>().ComponentName}");

        public bool HasTag(EntityId entity, Key tag) => Native.Check(Native.tw_has_tag(Handle, entity.Value, NodeOf(tag))) == Native.Ok;

        /// <summary>The entity with this uid, or the null id.</summary>
        public EntityId Find(Key uid)
        {
            EntityId found;
            Native.Check(Native.tw_find(Handle, NodeOf(uid), &found));
            return found;
        }

        /// <summary>Fills a list with all the entities, or with those that have or inherit a tag.</summary>
        public void GetEntities(List<EntityId> entities, Key? tag = null)
        {
            Native.Node* node = tag is Key key ? NodeOf(key) : null;
            if (tag == null) Memory.Start();
            nint count;
            Native.Check(Native.tw_entities(Handle, node, null, 0, &count));
            var found = (EntityId*)Memory.Take(checked((int)count * sizeof(EntityId)));
            Native.Check(Native.tw_entities(Handle, node, found, count, &count));
            Fill(entities, found, count);
        }

        /// <summary>Fills a list with the targets of an entity's relations with this tag, inherited ones too.</summary>
        public void GetTargets(EntityId entity, Key relation, List<EntityId> targets)
        {
            Native.Node* node = NodeOf(relation);
            nint count;
            Native.Check(Native.tw_targets(Handle, entity.Value, node, null, 0, &count));
            var found = (EntityId*)Memory.Take(checked((int)count * sizeof(EntityId)));
            Native.Check(Native.tw_targets(Handle, entity.Value, node, found, count, &count));
            Fill(targets, found, count);
        }

        /// <summary>All that an entity itself holds, links too, as tw_describe gives it. Null if it is not here.</summary>
        public Value Describe(EntityId entity)
        {
            Native.Node* found;
            Native.Check(Native.tw_describe(values.Renew(), entity.Value, &found));
            return new Value(found, values);
        }

        /// <summary>The game's types, as tw_schema gives them.</summary>
        public Value GetSchema()
        {
            Native.Node* found;
            Native.Check(Native.tw_schema(values.Renew(), &found));
            return new Value(found, values);
        }

        /// <summary>Calls a hook for each event of a type, until the result is disposed of.</summary>
        public IDisposable OnEvent<T>(Action<T> hook) where T : IEvent, new() =>
            eventHooks.Add(Sample<T>().EventName, (_, value) => hook(value.As<T>()));

        /// <summary>
        /// Calls a hook when an entity's own component is added or changed, and with null when it is taken away.
        /// </summary>
        public IDisposable OnChange<T>(Action<EntityId, T?> hook, string? name = null) where T : struct, IComponent
        {
            string type = Sample<T>().ComponentName;
            Native.Check(Native.tw_watch(Handle, Memory.Start().Text(type)));
            return changeHooks.Add(
                name == null ? type : $"{type}:{name}", (entity, value) => hook(entity, value.IsNull ? (T?)null : value.As<T>()));
        }

        /// <summary>Leaves the room, or closes the file.</summary>
        public void Dispose()
        {
            if (PredictorCall?.IsRunning == true) throw new TickwireException("a predictor can only read its mirror");
            while (Columns.Count > 0) Columns[Columns.Count - 1].Dispose();
            Handle.Dispose();
            PredictorCall?.Dispose();
            Memory.Dispose();
        }

        internal void KeepFirst(Exception exception) => thrown ??= ExceptionDispatchInfo.Capture(exception);

        /// <summary>Ends a call that may have changed a column or run a prediction.</summary>
        internal void EndChange()
        {
            Changes++;
            if (runsHooks) return;
            ExceptionDispatchInfo? first = thrown;
            thrown = null;
            first?.Throw();
        }

        private protected Native.MirrorHandle BeginMove()
        {
            if (runsHooks) throw new InvalidOperationException("a mirror cannot be polled or moved from its own hook");
            // A predictor runs inside the call, and must not read the columns of an earlier tick.
            Changes++;
            return Handle;
        }

        // Even a call that failed can have applied ticks.
        private protected int EndMove(int status)
        {
            if (status < 0) KeepFirst(Native.LastError());
            Changes++;
            runsHooks = true;
            while (!Handle.IsClosed && RunNextHooks()) continue;
            if (Handle.IsClosed) reported = ClientState.Closed;
            runsHooks = false;
            EndChange();
            return status;
        }

        private static double Seconds(TimeSpan timeout) =>
            timeout == Timeout.InfiniteTimeSpan ? double.PositiveInfinity : timeout.TotalSeconds;

        private static T Sample<T>() where T : new() => default(T) ?? new T();

        private static void Fill(List<EntityId> list, EntityId* ids, nint count)
        {
            list.Clear();
            for (nint i = 0; i < count; i++) list.Add(ids[i]);
        }

        private Native.Node* NodeOf(Key key)
        {
            Writer.Start().Write(key);
            return Writer.Finish(Memory.Start());
        }

        // A notice that the library fails on is taken all the same, so the next call gets further.
        private bool RunNextHooks()
        {
            var notice = new Native.Notice { Size = sizeof(Native.Notice) };
            int status = Native.tw_next(notices.Renew(), &notice);
            try
            {
                if (Native.Check(status) == Native.Ok) Dispatch(notice);
                else if (State != reported) Report(State);
            }
            catch (Exception exception)
            {
                KeepFirst(exception);
            }
            return status == Native.Ok || status == Native.Failed;
        }

        private void Report(ClientState state)
        {
            reported = state;
            StateChanged?.Invoke(state);
        }

        private void Dispatch(in Native.Notice notice)
        {
            var entity = new EntityId(notice.Entity);
            var value = new Value(notice.Value, notices);
            switch (notice.Kind)
            {
                case Native.NoticeKind.Created:
                    Created?.Invoke(entity);
                    break;
                case Native.NoticeKind.Destroyed or Native.NoticeKind.OutOfView:
                    Removed?.Invoke(entity, notice.Kind == Native.NoticeKind.Destroyed ? Removal.Destroyed : Removal.OutOfView);
                    break;
                case Native.NoticeKind.Set or Native.NoticeKind.Unset when notice.Target == 0:
                    changeHooks.Run(notice, value, this);
                    break;
                case Native.NoticeKind.Tagged or Native.NoticeKind.Untagged:
                    TagChanged?.Invoke(entity, value.AsKey(), notice.Kind == Native.NoticeKind.Tagged);
                    break;
                case Native.NoticeKind.Related or Native.NoticeKind.Unrelated:
                    RelationChanged?.Invoke(entity, value.AsKey(), new EntityId(notice.Target), notice.Kind == Native.NoticeKind.Related);
                    break;
                case Native.NoticeKind.Event:
                    EventTick = notice.Tick;
                    eventHooks.Run(notice, value, this);
                    break;
                case Native.NoticeKind.Rejected:
                    Rejected?.Invoke(value["command"].AsUInt64(), value["reason"].AsString());
                    break;
                case Native.NoticeKind.Skipped:
                    Skipped?.Invoke(value["first"].AsUInt64(), value["last"].AsUInt64());
                    break;
                case Native.NoticeKind.RolledBack:
                    RolledBack?.Invoke(new Rollback(value));
                    break;
                case Native.NoticeKind.Desynced:
                    Desynced?.Invoke(value.AsString());
                    break;
            }
        }
    }
}
